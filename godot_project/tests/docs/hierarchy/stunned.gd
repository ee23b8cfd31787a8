extends State


func _enter() -> void:
	await wait_in_state(event_data)
	pop_state()
