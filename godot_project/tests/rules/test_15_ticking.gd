extends "res://tests/kit/chart_case.gd"
## Rule 15: where in the frame machines tick, and what holds them.


func test_machines_tick_after_ordinary_nodes_in_a_stable_order():
	_ordinary("before")
	for state_name in ["A", "B", "C"]:
		begin(make(state_name, FullProbe))
	_ordinary("after")
	for i in 3:
		await _check_physics_tick("before after A.physics B.physics C.physics")
	await _check_frame("before after A.update B.update C.update")


func test_nodes_added_to_the_root_later_still_come_first():
	run("A", FullProbe)
	await physics_frames(2)
	var late := _ordinary("late")
	late.reparent(get_tree().root)
	await _check_physics_tick("late A.physics")
	late.free()


func test_the_order_does_not_depend_on_who_slept():
	build("Busy", FullProbe)
	machine.add_child(new_state("Asleep", null))
	begin()
	begin(make("Other", FullProbe))
	machine.change_state("Asleep")
	await physics_frames(2)
	machine.change_state("Busy")
	await _check_physics_tick("Busy.physics Other.physics")


func test_priorities_apply():
	run("A", FullProbe)
	var other := make("B", FullProbe)
	other.process_physics_priority = -1
	other.process_priority = 1
	begin(other)
	_ordinary("node")
	await _check_physics_tick("B.physics node A.physics")
	await _check_frame("node A.update B.update")


func test_a_priority_can_change_while_running():
	run("A", FullProbe)
	begin(make("B", FullProbe))
	await physics_frames(1)
	machine.process_physics_priority = 5
	await physics_frames(2)
	await _check_physics_tick("B.physics A.physics")


func test_pause_and_process_mode_apply():
	process_mode = PROCESS_MODE_PAUSABLE
	var modes := {
		Inherit = PROCESS_MODE_INHERIT,
		Always = PROCESS_MODE_ALWAYS,
		Paused = PROCESS_MODE_WHEN_PAUSED,
		Disabled = PROCESS_MODE_DISABLED,
	}
	for state_name in modes:
		begin(make(state_name, FullProbe)).process_mode = modes[state_name]
	await _check_physics_tick("Inherit.physics Always.physics")
	get_tree().paused = true
	await _check_physics_tick("Always.physics Paused.physics")
	await _check_frame("Always.update Paused.update")
	show_hooks(["input"])
	get_viewport().push_input(InputEventKey.new())
	journal.sort()
	check_journal("Always.input Paused.input")
	get_tree().paused = false
	await _check_physics_tick("Inherit.physics Always.physics")


func test_a_sleeping_machines_clock_stands_still_in_a_pause():
	process_mode = PROCESS_MODE_PAUSABLE
	build("A B")
	route("A", "B", "", {delay = 5 * TICK})
	await physics_frames(1)
	begin()
	await physics_frames(2)
	agent.process_mode = PROCESS_MODE_DISABLED
	await physics_frames(10)
	get_tree().paused = true
	agent.process_mode = PROCESS_MODE_INHERIT
	await physics_frames(10)
	check_near(state("A").time_in_state, 2 * TICK, 1e-6)
	get_tree().paused = false
	await physics_frames(2)
	check_journal("")
	await physics_frames(1)
	check_journal("-A +B")


func test_requests_and_advance_ignore_pause():
	process_mode = PROCESS_MODE_PAUSABLE
	run("A B", FullProbe)
	get_tree().paused = true
	machine.change_state("B")
	machine.advance(0.25)
	check_journal("-A +B")
	check_equal(state("B").deltas, [0.25])


func test_both_time_scales_apply():
	run("A", FullProbe)
	Engine.time_scale = 0.5
	machine.time_scale = 3.0
	await physics_frames(4)
	check_near(state("A").deltas.back(), 1.5 * TICK, 1e-6)
	machine.advance(1.0)
	check_equal(state("A").deltas.back(), 3.0)


func test_with_auto_advance_off_only_updates_and_input_go_on():
	build("A B", FullProbe)
	route("A", "B", "", {delay = TICK})
	machine.auto_advance = false
	begin()
	await _check_physics_tick("")
	await _check_frame("A.update")
	show_hooks(["input"])
	get_viewport().push_input(InputEventKey.new())
	check_journal("A.input")
	check_equal(state("A").time_in_state, 0.0)
	machine.auto_advance = true
	await physics_frames(2)
	check_journal("-A +B")


func _check_physics_tick(expected):
	await get_tree().physics_frame
	await _check_until(get_tree().physics_frame, "physics", expected)


func _check_frame(expected):
	await get_tree().process_frame
	await _check_until(get_tree().process_frame, "update", expected)


func _check_until(next: Signal, hook, expected):
	journal.clear()
	show_hooks([hook])
	await next
	show_hooks([])
	check_journal(expected)


func _ordinary(text) -> Node:
	var node := Ordinary.new()
	node.on_tick = func(hook): journal.append_array([text] if hook in _shown else [])
	add_child(node)
	return node


class Ordinary:
	extends Node

	var on_tick: Callable

	func _process(_delta):
		on_tick.call("update")

	func _physics_process(_delta):
		on_tick.call("physics")
