extends Node2D
## Points the second overlay at the machine inside whichever weapon is in hand.

@onready var _machine: StateMachine = $StateMachine


func _ready() -> void:
	_machine.state_changed.connect(_on_weapon_changed)


func _on_weapon_changed(_from: StringName, to: StringName) -> void:
	var overlay: StateMachineOverlay = %ActionOverlay
	overlay.machine = _machine.get_state(to).get_node_or_null(^"Action")
	overlay.visible = overlay.machine != null
