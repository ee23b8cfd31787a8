extends "res://bench/workloads/rust_enemy.gd"
## The Rust enemy's floor: one bind of each agent in each tick, from a bare loop in Rust.

var _crowd: Crowd


class Crowd:
	extends Node
	var binds := BenchBinds.new()

	func _physics_process(delta: float) -> void:
		binds.tick(delta)


func build_machine(_states: int) -> Node:
	return Node.new()


func equip(machine: Node) -> void:
	if _crowd == null:
		_crowd = add(machine, Crowd.new(), "Crowd")
	_crowd.binds.add(machine.get_parent() as BenchEnemy)


func calls_in_frames(frames: int) -> int:
	return frames
