extends Node
## Work whose cost should grow no faster than its size. Each case prepares, times only the work, and checks the result.

const Workload := preload("res://bench/workload.gd")
const MIN_TRIES: int = 2
const CASES: Array[String] = [
	"add_states",
	"free_states",
	"queue_free_states",
	"add_transitions",
	"validate",
	"erase_keys",
	"expire_keys",
	"start_with_keys",
	"buffer_events",
	"offer_events_again",
	"cancel_events",
	"swap_parents",
	"swap_shared_boards",
	"move_regions_by_event",
	"move_regions_by_timer",
	"set_delay"
]

## Tries go on for this long, and the fastest counts.
var seconds: float = 0.2

var _began: int
var _fastest: float = INF


## The nanoseconds that one of the cases below takes at this size.
func measure(case: String, size: int) -> Dictionary:
	var end := Time.get_ticks_usec() + seconds * 1e6
	var tries := 0
	while tries < MIN_TRIES or Time.get_ticks_usec() < end:
		await get_tree().process_frame
		if not await call("_" + case, size):
			push_error("The case %s did not do its work." % case)
		for child in get_children():
			child.free()
		tries += 1
	return {"ns": 1000.0 * _fastest}


func _begin() -> void:
	_began = Time.get_ticks_usec()


func _end() -> void:
	_fastest = minf(_fastest, Time.get_ticks_usec() - _began)


func _row(states: int) -> StateMachine:
	var machine := StateMachine.new()
	for index in states:
		Workload.add(machine, State.new(), "S%d" % index)
	return machine


func _run(machine: StateMachine) -> StateMachine:
	add_child(machine)
	return machine


func _add_states(size: int) -> bool:
	var machine := _run(_row(1))
	_begin()
	for index in size:
		Workload.add(machine, State.new(), "S%d" % (index + 1))
		machine.add_transition("S%d" % index, "S%d" % (index + 1), &"go")
	machine.send_event(&"go")
	_end()
	return machine.current_state == &"S1"


func _free_states(size: int) -> bool:
	var machine := _run(_row(size + 1))
	_begin()
	for state: Node in machine.get_children().slice(0, size):
		state.free()
	var left := machine.current_state
	_end()
	return left == "S%d" % size


func _queue_free_states(size: int) -> bool:
	var machine := _run(_row(size + 1))
	_begin()
	for state: Node in machine.get_children().slice(0, size):
		state.queue_free()
	await get_tree().process_frame
	var left := machine.current_state
	_end()
	return left == "S%d" % size


func _fan_out(machine: StateMachine, size: int) -> void:
	for index in size:
		machine.add_transition(&"S0", &"S1", "event%d" % index)


func _add_transitions(size: int) -> bool:
	var machine := _run(_row(2))
	_begin()
	_fan_out(machine, size)
	machine.send_event("event%d" % (size - 1))
	_end()
	return machine.current_state == &"S1"


func _validate(size: int) -> bool:
	var machine := _run(_row(2))
	_fan_out(machine, size)
	machine.advance(0.0)
	_begin()
	var problems := machine.validate()
	_end()
	return problems.is_empty()


## Each key has a lifetime of its own, of a second at most.
func _with_keys(size: int) -> StateMachine:
	var machine := _run(_row(1))
	for index in size:
		machine.blackboard.set_value("key%d" % index, index, (index + 1.0) / size)
	return machine


func _erase_keys(size: int) -> bool:
	var board := _with_keys(size).blackboard
	var keys := board.keys()
	_begin()
	for key in keys:
		board.erase_value(key)
	_end()
	return keys.size() == size and board.keys().is_empty()


func _expire_keys(size: int) -> bool:
	var machine := _with_keys(size)
	_begin()
	machine.advance(1.0)
	_end()
	return machine.blackboard.keys().is_empty()


func _start_with_keys(size: int) -> bool:
	var machine := _with_keys(size)
	_begin()
	machine.start()
	_end()
	return machine.blackboard.keys().is_empty()


## Only the last of the events has a transition, out of S2.
func _buffer(size: int) -> StateMachine:
	var machine := _row(4)
	machine.add_transition(&"S2", &"S3", "event%d" % (size - 1))
	_run(machine)
	_begin()
	for index in size:
		machine.buffer_event(10.0, "event%d" % index)
	return machine


func _buffer_events(size: int) -> bool:
	var machine := _buffer(size)
	_end()
	return machine.change_state(&"S2") and machine.current_state == &"S3"


func _offer_events_again(size: int) -> bool:
	var machine := _buffer(size)
	_begin()
	machine.change_state(&"S2")
	_end()
	return machine.current_state == &"S3"


func _cancel_events(size: int) -> bool:
	var machine := _run(_row(1))
	var ids: Array[int] = []
	for index in size:
		ids.append(machine.send_event_after(1.0 + index % 7, &"go"))
	_begin()
	for id in ids:
		machine.cancel_event(id)
	_end()
	return ids.all(func(id: int) -> bool: return id > 0) and machine.get_pending_timers().is_empty()


func _swap_parents(size: int) -> bool:
	var old := StateBlackboard.new()
	var new := StateBlackboard.new()
	new.set_value(&"alarm", true)
	var boards: Array[StateBlackboard] = []
	for index in size:
		boards.append(_run(_row(1)).blackboard)
		boards[-1].parent = old
	_begin()
	for board in boards:
		board.parent = new
	_end()
	return boards[-1].has_value(&"alarm")


func _swap_shared_boards(size: int) -> bool:
	var old := StateBlackboard.new()
	var new := StateBlackboard.new()
	var machines: Array[StateMachine] = []
	for index in size:
		machines.append(_run(_row(1)))
		machines[-1].blackboard = old
	_begin()
	for machine in machines:
		machine.blackboard = new
	_end()
	return machines[-1].blackboard == new


## Regions that each go from A to B and back, on an event or after a delay.
func _regions(size: int, event: StringName, delay: float) -> StateMachine:
	var machine := StateMachine.new()
	var all: State = Workload.add(machine, State.new(), "All")
	all.state_kind = State.KIND_PARALLEL
	for index in size:
		var region := Workload.add(all, State.new(), "R%d" % index)
		var ends: Array[Node] = [Workload.add(region, State.new(), "A"), Workload.add(region, State.new(), "B")]
		for end in 2:
			var transition: StateTransition = Workload.add(ends[end], StateTransition.new(), "Go")
			transition.target = ends[1 - end]
			transition.event = event
			transition.delay = delay
	machine.auto_advance = false
	return _run(machine)


func _move_regions(size: int, machine: StateMachine, move: Callable) -> bool:
	for turn in 9:
		_begin()
		move.call()
		_end()
	return machine.is_in_state("R%d/B" % (size - 1))


func _move_regions_by_event(size: int) -> bool:
	var machine := _regions(size, &"go", 0.0)
	return _move_regions(size, machine, machine.send_event.bind(&"go"))


func _move_regions_by_timer(size: int) -> bool:
	var machine := _regions(size, &"", 1.0)
	return _move_regions(size, machine, machine.advance.bind(1.0))


## A hundred times over, since once is too quick for the clock.
func _set_delay(size: int) -> bool:
	var machine := _row(size)
	var transition := machine.add_transition(&"S0", &"S1", &"go")
	transition.delay = 1.0
	_run(machine)
	_begin()
	for index in 100:
		transition.delay = 2.0 + index
		machine.advance(0.0)
	_end()
	machine.send_event(&"go")
	machine.advance(100.0)
	var is_waiting := machine.current_state == &"S0"
	machine.advance(1.0)
	return is_waiting and machine.current_state == &"S1"
