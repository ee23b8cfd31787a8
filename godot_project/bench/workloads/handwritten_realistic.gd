extends "res://bench/workloads/handwritten.gd"
## The realistic workload, with a Dictionary for its blackboard and `if` for its guards.

const Runner := preload("res://bench/runner.gd")


class Running:
	extends HandState
	var agent: Runner
	var board: Dictionary[StringName, Variant]

	func physics_update(delta: float) -> void:
		calls += 1
		agent.distance += board[&"speed"] * delta
		if agent.health <= 0.0:
			(get_parent() as HandMachine).change_state(&"Last")
		elif agent.distance > board[&"reach"]:
			(get_parent() as HandMachine).change_state(&"Last")


func build_agent() -> Node:
	return Runner.new()


func build_machine(states: int) -> Node:
	return fill(HandMachine.new(), Running, states)


func equip(machine: Node) -> void:
	var board: Dictionary[StringName, Variant] = {&"speed": 2.0, &"reach": 1e9}
	for state: Running in machine.get_children():
		state.agent = machine.get_parent()
		state.board = board
