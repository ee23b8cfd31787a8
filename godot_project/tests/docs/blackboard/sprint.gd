extends State


func _enter() -> void:
	blackboard.speed *= 2.0


func _exit() -> void:
	blackboard.set_value("speed", blackboard.get_value("speed") / 2.0)
