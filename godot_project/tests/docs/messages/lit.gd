extends State


func _enter() -> void:
	machine.send_event_to_group("guards", "blast", 25, 3.0)
