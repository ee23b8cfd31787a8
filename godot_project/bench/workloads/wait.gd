extends "res://bench/workloads/scripted.gd"
## Two states with no update hook, and a three-second delay from each to the other.


func _init() -> void:
	frames_per_cycle = 180


func build_machine(states: int) -> Node:
	var machine: StateMachine = fill(StateMachine.new(), Counted, states)
	machine.add_transition(&"First", &"Last").delay = 3.0
	machine.add_transition(&"Last", &"First").delay = 3.0
	return machine


func calls_in_frames(_frames: int) -> int:
	return 2
