extends "res://bench/workloads/scripted.gd"
## A flat machine that an event moves. Every state has a transition for the event.


func build_machine(states: int) -> Node:
	var machine: StateMachine = super(states)
	var first: State = machine.get_child(0)
	for state: State in machine.get_children():
		var transition: StateTransition = add(state, StateTransition.new(), "Go")
		transition.event = &"go"
		transition.target = machine.get_child(-1) if state == first else first
	return machine


func operate(machines: Array[Node], _to: StringName) -> void:
	for machine: StateMachine in machines:
		machine.send_event(&"go")
