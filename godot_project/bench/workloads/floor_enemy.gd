extends "res://bench/workloads/enemy_base.gd"
## The enemy's floor: the engine calls that its ticks need, from one bare loop, with no machine and no library.
##
## `owner.get_meta` stands for `blackboard.get_value`: an engine property, and then a method that looks a key up.

const Loop := preload("res://bench/loop.gd")

var _loop: Loop


class Closing:
	extends Node
	var calls: int = 0
	var runner: Runner

	func update(delta: float) -> void:
		calls += 1
		runner.distance -= owner.get_meta(&"speed") * delta


class Crowd:
	extends Loop
	var frame: int = 0

	func _physics_process(delta: float) -> void:
		frame = (frame + 1) % ROUND
		if frame < 30:
			for agent: Object in agents:
				value = agent.health
			return
		for index in states.size():
			var agent := agents[index]
			value = agent.health
			value = agent.distance
			states[index].update(delta)


func build_agent() -> Node:
	var runner := super()
	runner.set_meta(&"speed", VALUES[&"speed"])
	return runner


func build_machine(_states: int) -> Node:
	var machine := Node.new()
	for state_name: String in ["Patrol", "Chase", "Attack", "Dead"]:
		add(machine, Closing.new(), state_name)
	return machine


func equip(machine: Node) -> void:
	if _loop == null:
		_loop = add(machine, Crowd.new(), "Crowd")
	var state: Closing = machine.get_child(0)
	state.runner = machine.get_parent()
	_loop.join(state)


func calls_in_frames(_frames: int) -> int:
	return ROUND - 30
