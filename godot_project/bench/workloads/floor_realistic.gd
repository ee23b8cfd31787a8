extends "res://bench/workload.gd"
## The floor of the realistic tick, made as the enemy's is. `owner` also stands for `agent`.

const Loop := preload("res://bench/loop.gd")
const Runner := preload("res://bench/runner.gd")

var _loop: Loop


class Running:
	extends Node
	var calls: int = 0

	func update(delta: float) -> void:
		calls += 1
		(owner as Runner).distance += owner.get_meta(&"speed") * delta


class Crowd:
	extends Loop

	func _physics_process(delta: float) -> void:
		for index in states.size():
			var agent := agents[index]
			value = agent.health
			value = agent.distance
			states[index].update(delta)


func build_agent() -> Node:
	var runner := Runner.new()
	runner.set_meta(&"speed", 2.0)
	return runner


func build_machine(states: int) -> Node:
	return fill(Node.new(), Running, states)


func equip(machine: Node) -> void:
	if _loop == null:
		_loop = add(machine, Crowd.new(), "Crowd")
	_loop.join(machine.get_child(0))
