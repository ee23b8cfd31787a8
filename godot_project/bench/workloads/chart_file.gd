extends "res://bench/workload.gd"
## Eight states from a chart file that ships with the game, with no State nodes.


func build_machine(_states: int) -> Node:
	var machine := StateMachine.new()
	machine.chart_file = "res://bench/workloads/eight_states.scxml"
	return machine
