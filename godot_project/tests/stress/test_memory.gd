extends "res://tests/kit/chart_case.gd"
## Memory and object counts stay flat. STRESS_TRANSITIONS and STRESS_SPAWNS set how much is done.

const Settings := preload("res://tests/stress/settings.gd")
## Tables may grow once more after the warm-up.
const SLACK_BYTES := 1 << 16
## The machines remember the last few thousand names of events.
const NAME_CACHE_BYTES := 1 << 20

var _counter := 0


func test_transitions():
	_build_busy()
	begin()
	await _check_flat(Settings.number("STRESS_TRANSITIONS", 8000) / 4, _four_transitions)
	check_leaves("A1")


func test_spawns_and_frees():
	_build_busy()
	for node in agent.find_children("*", "", true, false):
		node.owner = agent
	var scene := PackedScene.new()
	scene.pack(agent)
	var board := StateBlackboard.new()
	await _check_flat(Settings.number("STRESS_SPAWNS", 500), _spawn_and_free.bind(scene, board))


func test_charts_that_all_differ():
	await _check_flat(Settings.number("STRESS_SPAWNS", 500), _spawn_unique, NAME_CACHE_BYTES)


func test_events_and_keys_that_all_differ():
	run("A", null)
	await _check_flat(Settings.number("STRESS_TRANSITIONS", 8000) / 4, _use_new_names, NAME_CACHE_BYTES)


func _build_busy():
	build("A(Back:deep A1 A2) B:parallel(L R)", Busy)
	machine.initial_values = {count = 0}
	route("A1", "A2", "go", {guard = "count >= 0"})
	route("A2", "A1", "", {delay = TICK})
	route("A", "B", "", {delay = 1e6})


func _four_transitions():
	machine.send_event("go", [1])
	machine.push_state("B", {a = 1})
	machine.pop_state()
	machine.cancel_event(machine.send_event_after(1e6, "never", [2]))
	machine.blackboard.set_value("count", _counter, 1e6)
	machine.buffer_event(TICK, "unheard")
	machine.advance(TICK)


func _spawn_and_free(scene: PackedScene, board: StateBlackboard):
	var made := scene.instantiate()
	add_child(made)
	var its_machine: StateMachine = made.get_node("Machine")
	its_machine.blackboard.parent = board
	its_machine.send_event_after(1e6, "never", made)
	its_machine.send_event("go")
	if _counter % 2:
		made.free()
	else:
		made.queue_free()


func _spawn_unique():
	machine = StateMachine.new()
	Outline.grow(machine, "A S%d" % _counter, func(): return State.new())
	route("A", "S%d" % _counter, "e%d" % _counter, {guard = "%d > 0" % _counter})
	add_child(machine)
	machine.send_event("e%d" % _counter)
	machine.free()


func _use_new_names():
	machine.send_event("e%d" % _counter)
	machine.blackboard.set_value("k%d" % _counter, 1, TICK)
	machine.advance(TICK)


func _check_flat(repeats: int, work: Callable, slack := SLACK_BYTES):
	allow_seconds(60 + repeats / 200)
	await process_frames(1)
	await _repeat(400, work)
	var before := _measure()
	await _repeat(repeats, work)
	var after := _measure()
	print("%d repeats: %s, then %s" % [repeats, before, after])
	check_equal(after.objects, before.objects, "objects")
	check(after.rust_bytes <= before.rust_bytes + slack, "Rust's heap grew")
	check(after.engine_bytes <= before.engine_bytes + slack, "the engine's heap grew")


func _repeat(count: int, work: Callable):
	for i in count:
		_counter += 1
		work.call()
		if i % 200 == 0:
			await process_frames(1)
	await process_frames(2)


## A release build does not count the engine's heap, and reports zero.
func _measure() -> Dictionary:
	return {
		objects = Performance.get_monitor(Performance.OBJECT_COUNT),
		rust_bytes = BenchProbe.live_bytes(),
		engine_bytes = OS.get_static_memory_usage(),
	}


class Busy:
	extends State

	func _enter():
		listen_in_state(get_tree().node_renamed, "renamed")
		await wait_in_state(1e6)
