extends RefCounted
## A kind of machine to measure. Its hooks count their calls, so that a machine that does nothing cannot win.

## How many hooks one `operate` runs in each machine.
var calls_per_operation: int = 2
## A batch of frames is at least this long.
var frames_per_cycle: int = 1
## By what fraction the count of calls may be off.
var slack: float = 0.0


static func add(parent: Node, child: Node, child_name: String) -> Node:
	child.name = child_name
	parent.add_child(child)
	return child


## From First to Last.
static func state_names(count: int) -> Array[String]:
	var names: Array[String] = ["First"]
	for index in count - 2:
		names.append("Other%d" % index)
	names.append("Last")
	return names


## Gives a machine a flat row of states that have this script.
static func fill(machine: Node, state: GDScript, count: int) -> Node:
	for state_name in state_names(count):
		add(machine, state.new(), state_name)
	return machine


func build_agent() -> Node:
	return Node.new()


func build_machine(_states: int) -> Node:
	return StateMachine.new()


## What each instance needs before it enters the tree.
func equip(_machine: Node) -> void:
	pass


## One operation on every machine. `to` alternates between Last and First.
func operate(machines: Array[Node], to: StringName) -> void:
	for machine: StateMachine in machines:
		machine.change_state(to)


func calls_in_frames(frames: int) -> int:
	return frames


func calls(machine: Node) -> int:
	var total := 0
	for node in machine.find_children("*", "", true, false):
		if &"calls" in node:
			total += node.calls
	return total


func has_started(machine: Node) -> bool:
	return machine.current_state == &"First"
