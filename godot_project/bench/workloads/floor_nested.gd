extends "res://bench/workload.gd"
## The floor of a nested transition: its six hooks and eight signals, from a bare loop, with no machine and no library.

## For each machine, the three levels of its first state, and of its last.
var _levels: Dictionary[Node, Array] = {}


class Level:
	extends Node
	var calls: int = 0

	func hook() -> void:
		calls += 1


func _init() -> void:
	calls_per_operation = 6


func build_machine(states: int) -> Node:
	var machine := fill(Node.new(), Level, states)
	for outer in machine.get_children():
		add(add(outer, Level.new(), "Middle"), Level.new(), "Inner")
	return machine


func equip(machine: Node) -> void:
	_levels[machine] = machine.find_children("*", "", true, false)


## Like a state's signals, `renamed` is declared by the class and has no listener.
func operate(machines: Array[Node], _to: StringName) -> void:
	for machine in machines:
		for level: Object in _levels[machine]:
			level.hook()
			level.emit_signal(&"renamed")
		machine.emit_signal(&"renamed")
		machine.emit_signal(&"renamed")
