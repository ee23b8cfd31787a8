extends "res://bench/workloads/event.gd"
## An event exits three scripted levels and enters three.


func _init() -> void:
	calls_per_operation = 6


func build_machine(states: int) -> Node:
	var machine := super(states)
	for outer in machine.get_children():
		add(add(outer, Counted.new(), "Middle"), Ticking.new(), "Inner")
	return machine
