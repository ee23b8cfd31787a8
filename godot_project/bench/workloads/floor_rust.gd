extends "res://bench/workload.gd"
## The floor of a Rust state's tick: one call through a box for each, from a bare loop in Rust.

var _crowd: Crowd


class Crowd:
	extends Node
	var boxes := BenchBoxes.new()

	func _physics_process(_delta: float) -> void:
		boxes.tick()


func build_machine(_states: int) -> Node:
	return Node.new()


func equip(machine: Node) -> void:
	if _crowd == null:
		_crowd = add(machine, Crowd.new(), "Crowd")
	_crowd.boxes.add()


func calls(_machine: Node) -> int:
	return _crowd.boxes.calls()
