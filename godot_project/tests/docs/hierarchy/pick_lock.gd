extends State


func _enter() -> void:
	await wait_in_state(1.5)
	finish_state(blackboard.get_value("skill", 0) >= 3)
