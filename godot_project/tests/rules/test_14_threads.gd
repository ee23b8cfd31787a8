extends "res://tests/kit/chart_case.gd"
## Rule 14: build anywhere, run on the main thread.

const SCENE := "res://tests/saves/version_1/scene.tscn"


func test_a_scene_loads_and_instantiates_on_a_worker():
	var made: Node = _on_worker(
		func(): return ResourceLoader.load(SCENE, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	)
	add_child(made)
	machine = made.get_node("Machine")
	machine.send_event("alarm")
	check_leaves("Walking Aiming")


func test_a_machine_can_be_built_in_code_on_a_worker():
	_on_worker(_build_with_everything)
	begin()
	machine.send_event("go")
	check_journal("-A +B -B +C")


func test_many_workers_can_instantiate_and_free_while_machines_run():
	var scene: PackedScene = load(SCENE)
	run("A B")
	var task := WorkerThreadPool.add_group_task(func(_i): scene.instantiate().free(), 200)
	while not WorkerThreadPool.is_group_task_completed(task):
		machine.change_state("B")
		machine.change_state("A")
		check_journal("-A +B -B +A")
	WorkerThreadPool.wait_for_group_task_completion(task)
	check_leaves("A")


func test_a_call_from_another_thread_is_an_error_and_changes_nothing():
	build("A B")
	route("A", "B", "go")
	begin()
	var calls := [
		machine.change_state.bind("B"),
		machine.send_event.bind("go"),
		machine.push_state.bind("B"),
		machine.send_event_after.bind(0.1, "go"),
		machine.advance.bind(1.0),
		machine.stop,
		machine.start,
		machine.save_state,
		state("A").change_state.bind("B"),
	]
	for callable in calls:
		expect_error("thread")
		_on_worker(callable)
	machine.advance(1.0)
	check_journal("")


func test_a_deferred_call_is_the_way_from_another_thread():
	run("A B")
	_on_worker(func(): machine.change_state.call_deferred("B"))
	await process_frames(2)
	check_journal("-A +B")


func _build_with_everything():
	build("A B C")
	machine.initial_values = {go = true}
	machine.add_transition("A", "B", "go")
	route("B", "C", "", {guard = "go"})


func _on_worker(callable: Callable):
	var thread := Thread.new()
	thread.start(callable)
	return thread.wait_to_finish()
