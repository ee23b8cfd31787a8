extends "res://tests/kit/dice_state.gd"
## Says when each of its hooks has done its work. Its answers depend on nothing that they change.

signal called


func _handle_event(event, _data):
	called.emit()
	return hash([name, event]) % 7 == 0


func _can_enter():
	called.emit()
	return hash([name, blackboard.get_value("n")]) % 9 != 0


func _throw(what, chance) -> bool:
	var has_asked := super(what, chance)
	called.emit()
	return has_asked
