extends "res://tests/kit/chart_case.gd"
## Machines whose hooks and signal handlers do anything at all, to themselves and to each other.
## STRESS_OPERATIONS and STRESS_SEED set the length and the course of the run.

signal bell

const Settings := preload("res://tests/stress/settings.gd")
const RandomChart := preload("res://tests/kit/random_chart.gd")
const ChaosState := preload("res://tests/stress/chaos_state.gd")
const MACHINES := 6
## What the run brings on itself. Any other message fails it.
const PROVOKED := [
	"deliberate",
	"The machine carries on",
	"advance() was called from",
	"no longer exists where it was",
	"has nothing to remember",
	"Map renamed states",
	"there is no state",
	"there is no agent"
]

var _rng := Settings.rng()
var _operations := 0
var _fuel := 0
var _agents := []
var _recent := {}
var _board := StateBlackboard.new()
var _saves := {}
var _has_failed := false
## Godot itself forbids changing the tree during a change of the tree, and freeing an object that is in use.
var _tree_changes := 0
var _handlers := 0
var _hooks := 0
var _doomed := []
var _is_in_frame := false


func test_chaos():
	var wanted := Settings.number("STRESS_OPERATIONS", 3000)
	allow_seconds(60 + wanted / 200)
	for message in PROVOKED:
		allow_messages(message)
	await process_frames(1)
	await _play(200)
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	await _play(wanted)
	check_equal(Performance.get_monitor(Performance.OBJECT_COUNT), objects, "objects")
	check_equal([StateMachine.get_machines(), bell.get_connections()], [[], []])
	print("%d operations" % _operations)


func in_hook(source: State) -> bool:
	if _fuel <= 0 or _rng.randf() > 0.15:
		return false
	_hooks += 1
	_operate(source.machine if source.machine and _rng.randf() < 0.7 else _any_machine())
	_hooks -= 1
	return true


func in_handler(_first = null, _second = null) -> void:
	if _fuel > 0 and _rng.randf() < 0.15:
		_handlers += 1
		_operate(_any_machine())
		_handlers -= 1


func check_pairing(source: ChaosState, is_entering: bool) -> void:
	if source.is_entered == is_entering:
		_fail("%s was %s twice" % [source.name, "entered" if is_entering else "exited"])
	source.is_entered = is_entering


func _play(until: int):
	while _operations < until and not _has_failed:
		for i in 40:
			_fuel = 12
			_agents = _agents.filter(is_instance_valid)
			if _agents.size() < MACHINES:
				_spawn()
			_operate(_any_machine())
			_fuel = 0
			_check_machines()
		_fuel = 30
		_is_in_frame = true
		await process_frames(1)
		_is_in_frame = false
		_doomed = _doomed.filter(is_instance_valid)
	_fuel = 0
	for each in _agents:
		if is_instance_valid(each):
			each.free()
	_saves.clear()
	await process_frames(2)


func _check_machines():
	for each in StateMachine.get_machines():
		# Outside the tree, edits wait.
		var reason := Outline.illegality(each, true) if each.is_inside_tree() and each.is_running() else ""
		if reason != "":
			_fail("%s in %s: %s" % [reason, each.get_parent().name, _describe(each)])


func _describe(parent: Node) -> String:
	var words := []
	for child in parent.get_children().filter(func(node): return node is State):
		words.append("%s:%d%s%s" % [child.name, child.state_kind, "*" if child.is_active() else "", _describe(child)])
	return "" if words.is_empty() else "(%s)" % " ".join(words)


func _fail(reason):
	if not _has_failed:
		var recent := _recent.values()
		recent.sort()
		check(false, "%s, after these operations:\n%s" % [reason, "\n".join(recent)])
	_has_failed = true


func _spawn():
	var holder := Node.new()
	holder.add_child(_new_machine())
	_agents.append(holder)
	_change_tree(add_child.bind(holder))


func _new_machine() -> StateMachine:
	var made := RandomChart.machine(_rng.randi(), _new_state)
	for heard in [made.state_changed, made.finished, made.event_unhandled, made.blackboard.value_changed]:
		heard.connect(in_handler)
	made.loaded.connect(_after_load.bind(made))
	for transition in made.find_children("*", "StateTransition", true, false):
		transition.taken.connect(in_handler)
	made.add_to_group("chaos")
	if _rng.randf() < 0.3:
		made.blackboard = _board
	return made


func _new_state() -> State:
	var made: State = ChaosState.new() if _rng.randf() < 0.8 else State.new()
	if made is ChaosState:
		made.chaos = self
	elif _rng.randf() < 0.5:
		made.rust_type = "Clumsy"
	made.entered.connect(in_handler)
	made.exited.connect(in_handler)
	return made


func _after_load(loaded: StateMachine):
	for each in Outline.states_under(loaded):
		each.set("is_entered", each.is_active())


func _any_machine() -> StateMachine:
	var holder = RandomChart.pick(_rng, _agents)
	return holder.get_node_or_null("Machine") if is_instance_valid(holder) else null


func _operate(target: StateMachine):
	_fuel -= 1
	var states := Outline.states_under(target) if target else []
	if states.is_empty():
		return
	_operations += 1
	var chosen: State = RandomChart.pick(_rng, states)
	var roll := _rng.randf()
	var action := _rng.randi() % 14
	_recent[_operations % 32] = [_operations, _fuel, roll, action, target.get_parent().name, chosen.name]
	if roll < 0.45:
		RandomChart.poke(_rng, target)
	elif roll < 0.9:
		_use(action, target, chosen)
	elif _tree_changes == 0 and not _is_deleting():
		_edit(action, target, chosen, RandomChart.pick(_rng, states))


func _use(action: int, target: StateMachine, chosen: State):
	var id := target.get_parent().get_instance_id()
	match action:
		0:
			target.stop()
		1, 2 when not target.is_running() or _rng.randf() < 0.2:
			target.start()
		3:
			_saves[id % 64] = [id, target.save_state()]
		4 when _saves.get(id % 64, [0])[0] == id:
			target.load_state(_saves[id % 64][1], _rng.randf() < 0.5)
		5:
			target.send_event_to_group("chaos", "a", null, _rng.randi() % 2 * 0.1)
		6:
			chosen.listen_in_state(bell, "b")
		7:
			bell.emit()
		8 when chosen is ChaosState:
			chosen.wait_and_act(0.05)
		9 when chosen is ChaosState and _rng.randf() < 0.05:
			chosen.fail()
		10:
			target.explain_event("a")
		11:
			get_viewport().push_input(InputEventKey.new())
		_:
			target.advance(0.07)


func _edit(action: int, target: StateMachine, chosen: State, other: State):
	var holder := target.get_parent()
	var is_roomy := other.state_kind <= State.KIND_PARALLEL
	match action:
		0, 1 when is_roomy:
			_change_tree(other.add_child.bind(_new_state(), true))
		2 when is_roomy:
			_change_tree(other.add_child.bind(RandomChart.transition(_rng, chosen), true))
		3:
			chosen.name = "N%d" % _operations
		4 when is_roomy and chosen != other and not chosen.is_ancestor_of(other):
			_change_tree(chosen.reparent.bind(other))
		5:
			_change_tree(chosen.get_parent().move_child.bind(chosen, 0))
		6 when chosen.get_parent() != target:
			_destroy(chosen)
		7 when chosen.get_parent() != target:
			_change_tree(chosen.get_parent().remove_child.bind(chosen))
			_destroy(chosen)
		8:
			_destroy(target if holder is State else holder)
		_ when holder is State:
			pass
		10 when is_roomy and _rng.randf() < 0.5:
			_change_tree(other.add_child.bind(_new_machine(), true))
		9 when holder.is_inside_tree():
			_change_tree(remove_child.bind(holder))
		_ when holder.is_inside_tree():
			_change_tree(holder.reparent.bind(get_parent() if holder.get_parent() == self else self))
			_change_tree(holder.reparent.bind(self))
		_:
			_change_tree(add_child.bind(holder))


func _destroy(node: Node):
	var may_be_locked := _handlers > 0 or _hooks > 0 and node not in _agents and OS.is_debug_build()
	if may_be_locked or _rng.randf() < 0.5:
		_doomed.append(node)
		node.queue_free()
	else:
		_tree_changes += 1
		node.free()
		_tree_changes -= 1


func _change_tree(change: Callable):
	_tree_changes += 1
	change.call()
	_tree_changes -= 1


## Godot deletes queued nodes during a frame, and the hooks that this runs must leave the tree alone.
func _is_deleting() -> bool:
	return _is_in_frame and _doomed.any(is_instance_valid)
