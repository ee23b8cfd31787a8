extends Node

@onready var machine: StateMachine = $Machine


func _ready() -> void:
	machine.state_animator = $AnimationPlayer
	for swing: String in ["Slash", "Backslash", "Smash"]:
		machine.get_state(swing).state_animation = swing.to_lower()
		machine.get_state(swing).finish_with_animation = true
		machine.add_transition(swing, "Idle", "done")
	machine.add_transition("Idle", "Slash", "attack")
	machine.add_transition("Slash", "Backslash", "attack").guard = "time_in_state >= 0.25"
	machine.add_transition("Backslash", "Smash", "attack").guard = "time_in_state >= 0.25"


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("attack"):
		machine.buffer_event(0.2, "attack")
