extends RefCounted


func save(machine: StateMachine, path: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_var(machine.save_state())


func restore(machine: StateMachine, path: String) -> Error:
	return machine.load_state(FileAccess.open(path, FileAccess.READ).get_var())
