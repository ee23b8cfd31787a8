extends "res://tests/kit/chart_case.gd"
## Events that wait: deferred, delayed and buffered.


func test_deferred_events_arrive_in_order_after_the_state_exits():
	build("Busy(B1 B2) Free", FullProbe)
	state("Busy").deferred_events = ["order"]
	begin()
	machine.event_unhandled.connect(func(event, data): note("%s=%s" % [event, data]))
	check(machine.send_event("order", 1))
	check(machine.send_event("order.rush", 2))
	machine.change_state("B2")
	check_journal("-B1 +B2")
	machine.change_state("Free")
	check_journal("-B2 -Busy +Free order=1 order.rush=2")


func test_a_released_event_is_held_again_by_the_next_state_that_defers_it():
	build("A B C")
	for state_name in ["A", "B"]:
		state(state_name).deferred_events = ["go"]
	label(route("C", "", "go"), "go")
	begin()
	machine.send_event("go")
	machine.change_state("B")
	machine.change_state("C")
	check_journal("-A +B -B +C !go")


func test_deferring_keeps_an_event_from_the_parents_but_not_from_the_children():
	build("Top(Busy(B1 B2) Free) Out")
	state("Busy").deferred_events = ["go"]
	route("B1", "B2", "go")
	route("Top", "Out", "go")
	begin()
	machine.send_event("go")
	machine.send_event("go")
	check_journal("-B1 +B2")
	machine.change_state("Free")
	check_journal("-B2 -Busy +Free -Free -Top +Out")


func test_a_delayed_event_is_on_the_machines_clock_and_outlives_states():
	run("A B", FullProbe)
	machine.time_scale = 2.0
	machine.send_event_after(1.0, "late", 7)
	machine.change_state("B")
	machine.advance(0.49)
	check_equal(state("B").events, [])
	machine.advance(0.01)
	check_equal(state("B").events, [["late", 7]])


func test_a_delayed_event_can_be_cancelled():
	run("A")
	watch()
	var ids := ["a", "b", "c"].map(func(event): return machine.send_event_after(1.0, event))
	machine.cancel_event(ids[1])
	machine.advance(1.0)
	machine.send_event_after(1.0, "d")
	for id in ids + [0, -1, 1 << 60]:
		machine.cancel_event(id)
	machine.advance(1.0)
	check_journal("?a ?c ?d", "an old or unknown id cancels nothing")


func test_an_id_from_before_a_restart_cancels_nothing():
	run("A")
	var old := machine.send_event_after(1.0, "old")
	machine.start()
	watch()
	machine.send_event_after(1.0, "new")
	machine.cancel_event(old)
	machine.advance(1.0)
	check_journal("-A +A ?new")


func test_a_hook_may_cancel_an_event_that_is_due_in_the_same_step():
	build("A B")
	route("A", "B", "first")
	route("B", "A", "second")
	begin()
	machine.send_event_after(1.0, "first")
	on("B", "enter", machine.cancel_event.bind(machine.send_event_after(1.0, "second")))
	machine.advance(1.0)
	check_journal("-A +B")


func test_pending_timers_are_listed():
	build("A B")
	route("A", "B", "", {delay = 2.0})
	begin()
	machine.send_event_after(1.0, "late")
	machine.advance(0.25)
	var timers := machine.get_pending_timers()
	check_equal(timers.map(func(t): return [t.event, t.seconds_left]), [[&"late", 0.75], [&"", 1.75]])
	check_equal([timers[1].state, timers[1].target], [&"A", &"B"])
	check(timers[0].kind != timers[1].kind)


func test_a_buffered_event_is_offered_now_and_is_then_gone():
	_jumper()
	machine.change_state("Ground")
	machine.buffer_event(1.0, "jump")
	machine.change_state("Ground")
	check_journal("-Fall +Ground -Ground +Jump -Jump +Ground")


func test_a_buffered_event_is_offered_after_each_change_until_it_is_handled():
	_jumper()
	on("Jump", "enter", func(): note(state("Jump").event_data))
	machine.buffer_event(0.2, "jump", "high")
	machine.advance(0.1)
	for state_name in ["Glide", "Ground", "Ground"]:
		machine.change_state(state_name)
	check_journal("-Fall +Glide -Glide +Ground -Ground +Jump high -Jump +Ground")


func test_a_buffered_event_expires():
	_jumper()
	machine.buffer_event(0.2, "jump")
	machine.advance(0.21)
	machine.change_state("Ground")
	check_journal("-Fall +Ground")


func test_a_buffered_event_expires_while_the_machine_sleeps():
	_jumper()
	machine.buffer_event(2 * TICK, "jump")
	await physics_frames(4)
	machine.change_state("Ground")
	check_journal("-Fall +Ground")


func test_a_buffered_event_is_not_offered_on_ticks_with_no_change():
	run("A", FullProbe)
	machine.buffer_event(1.0, "jump")
	ticks(10)
	check_equal(state("A").events.size(), 1)


func _jumper():
	build("Fall Glide Ground Jump")
	route("Ground", "Jump", "jump")
	begin()
