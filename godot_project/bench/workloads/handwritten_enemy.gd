extends "res://bench/workloads/enemy_base.gd"
## The enemy by hand, with a Dictionary for its blackboard and `if` for its guards.

const Handwritten := preload("res://bench/workloads/handwritten.gd")


class Living:
	extends Handwritten.HandState
	var runner: Runner
	var board: Dictionary
	var machine: Handwritten.HandMachine


class Patrol:
	extends Living

	func physics_update(delta: float) -> void:
		calls += 1
		runner.distance -= board[&"speed"] * delta
		if runner.health <= 0.0:
			machine.change_state(&"Dead")
		elif runner.distance < 6.0:
			machine.change_state(&"Chase")


class Chase:
	extends Living

	func physics_update(delta: float) -> void:
		calls += 1
		runner.distance -= board[&"speed"] * delta
		if runner.health <= 0.0:
			machine.change_state(&"Dead")
		elif runner.distance < board[&"reach"]:
			machine.change_state(&"Attack")
		elif runner.distance > 12.0:
			machine.change_state(&"Patrol")


class Attack:
	extends Living
	var _seconds_left: float

	func enter() -> void:
		calls += 1
		runner.distance = FAR
		_seconds_left = ATTACK_SECONDS

	func physics_update(delta: float) -> void:
		_seconds_left -= delta
		if runner.health <= 0.0:
			machine.change_state(&"Dead")
		elif _seconds_left <= 0.0:
			machine.change_state(&"Patrol")


func build_machine(_states: int) -> Node:
	var machine := Handwritten.HandMachine.new()
	add(machine, Patrol.new(), "Patrol")
	add(machine, Chase.new(), "Chase")
	add(machine, Attack.new(), "Attack")
	add(machine, Living.new(), "Dead")
	return machine


func equip(machine: Node) -> void:
	var board := VALUES.duplicate()
	for state: Living in machine.get_children():
		state.runner = machine.get_parent()
		state.board = board
		state.machine = machine
