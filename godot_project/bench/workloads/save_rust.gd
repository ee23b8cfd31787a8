extends "res://bench/workloads/save_dictionary.gd"
## The same machines, saved and loaded from Rust with `snapshot` and `restore`.

var _rollback := BenchRollback.new()


func equip(machine: Node) -> void:
	_rollback.add(machine)


func operate(_machines: Array[Node], _to: StringName) -> void:
	_loads += int(_rollback.save_and_load())
