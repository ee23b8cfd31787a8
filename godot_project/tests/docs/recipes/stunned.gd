extends State


func _enter() -> void:
	await wait_in_state(state_entry_data)
	pop_state()
