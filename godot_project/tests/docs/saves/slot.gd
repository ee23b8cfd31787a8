extends RefCounted


func save(machine: StateMachine, path: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_var(machine.save_state())


func restore(machine: StateMachine, path: String) -> Error:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return FileAccess.get_open_error()
	# `store_var` writes a length first, so a file that was cut short can be told from a whole one.
	if file.get_length() < 4 or file.get_32() > file.get_length() - 4:
		return ERR_INVALID_DATA
	file.seek(0)
	return machine.load_state(file.get_var())
