extends "res://bench/workload.gd"
## A flat machine of Rust states, with no State nodes.

var _states: BenchStates


func _init() -> void:
	# Only the active state can be asked, and it sees one of the two hooks of each change.
	calls_per_operation = 1


func build_machine(states: int) -> Node:
	_states = BenchStates.named(state_names(states))
	return StateMachine.new()


func equip(machine: Node) -> void:
	_states.attach(machine)


func calls(machine: Node) -> int:
	return BenchStates.calls(machine)
