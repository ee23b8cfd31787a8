extends "res://bench/workload.gd"
## The baseline: the machine that a careful user writes for themselves, with a node for each state, fully typed.


class HandState:
	extends Node
	var calls: int = 0

	func enter() -> void:
		calls += 1

	func exit() -> void:
		calls += 1

	func physics_update(_delta: float) -> void:
		calls += 1


class HandMachine:
	extends Node
	signal state_changed(from: StringName, to: StringName)

	var current_state: StringName
	var _active: HandState
	var _by_name: Dictionary[StringName, HandState] = {}

	func _ready() -> void:
		for state: HandState in get_children():
			_by_name[state.name] = state
		_active = get_child(0)
		current_state = _active.name
		_active.enter()

	func _physics_process(delta: float) -> void:
		_active.physics_update(delta)

	func change_state(to: StringName) -> void:
		var from := current_state
		_active.exit()
		_active = _by_name[to]
		current_state = to
		_active.enter()
		state_changed.emit(from, to)


func build_machine(states: int) -> Node:
	return fill(HandMachine.new(), HandState, states)


func operate(machines: Array[Node], to: StringName) -> void:
	for machine: HandMachine in machines:
		machine.change_state(to)
