extends State


func _handle_event(event: StringName, _data: Variant) -> bool:
	if event != &"who_goes_there":
		return false
	machine.send_event_to(machine.event_sender, "answer", agent.name)
	return true
