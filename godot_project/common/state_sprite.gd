class_name StateSprite
extends AnimatedSprite2D
## Plays the animation that is named after a machine's active state, so that the states need not mention it.

@export var machine: StateMachine


func _ready() -> void:
	machine.state_changed.connect(_show_state.unbind(2))
	# Loading a save changes the states silently.
	machine.loaded.connect(_show_state)


func _show_state() -> void:
	play(machine.current_state)
