extends "res://bench/workload.gd"
## A state that reads `agent` and the blackboard on each tick, under two guards that must be polled.

const Runner := preload("res://bench/runner.gd")


class Running:
	extends State
	var calls: int = 0

	func _physics_update(delta: float) -> void:
		calls += 1
		(agent as Runner).distance += blackboard.get_value(&"speed") * delta


func build_agent() -> Node:
	return Runner.new()


func build_machine(states: int) -> Node:
	var machine: StateMachine = fill(StateMachine.new(), Running, states)
	machine.initial_values = {&"speed": 2.0, &"reach": 1e9}
	machine.add_transition(&"First", &"Last").guard = "health <= 0.0"
	machine.add_transition(&"First", &"Last").guard = "distance > reach"
	return machine
