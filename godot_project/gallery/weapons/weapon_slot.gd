extends State
## Holding one weapon.

@export var weapon: Weapon

@onready var _action: StateMachine = get_node_or_null(^"Action")


# This refuses the number keys and `revert_state` alike.
func _can_enter() -> bool:
	return weapon.is_carried


func _enter() -> void:
	weapon.show()


func _exit() -> void:
	weapon.hide()


func _handle_event(event: StringName, data: Variant) -> bool:
	return _action != null and event in [&"fire", &"reload"] and _action.send_event(event, data)
