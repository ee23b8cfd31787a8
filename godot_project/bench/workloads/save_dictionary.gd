extends "res://bench/workloads/scripted.gd"
## A save and a silent load, through the Dictionary.

var _loads: int = 0


func _init() -> void:
	calls_per_operation = 1


func operate(machines: Array[Node], _to: StringName) -> void:
	var errors := 0
	for machine: StateMachine in machines:
		errors += machine.load_state(machine.save_state())
	_loads += int(errors == 0)


## No hook runs, so this counts the sweeps in which every load succeeded.
func calls(_machine: Node) -> int:
	return _loads
