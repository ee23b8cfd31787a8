extends State


func _enter() -> void:
	if state_entry_reason == STATE_ENTRY_NEW:
		agent.velocity.y = -300.0
