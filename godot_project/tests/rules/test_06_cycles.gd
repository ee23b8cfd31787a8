extends "res://tests/kit/chart_case.gd"
## Rule 6: a cycle is reported and cut, and a long relay is not a cycle.


func test_a_cycle_of_hooks_is_named_and_the_machine_stays_usable():
	run("Rest Ping Pong Safe")
	on("Ping", "enter", state("Ping").change_state.bind("Pong"))
	on("Pong", "enter", state("Pong").change_state.bind("Ping"))
	expect_machine_error(["Ping", "Pong"])
	machine.change_state("Ping")
	_check_it_rests_and_works()


func test_a_cycle_of_automatic_transitions_is_named():
	build("Rest Ping Pong Safe")
	route("Ping", "Pong", "", {guard = "spin"})
	route("Pong", "Ping", "", {guard = "spin"})
	machine.initial_values = {spin = true}
	begin()
	expect_machine_error(["Ping", "Pong"])
	machine.change_state("Ping")
	journal.clear()
	await physics_frames(3)
	check_journal("", "it rests, and does not spin again on each tick")
	machine.blackboard.set_value("spin", false)
	machine.change_state("Safe")
	check_leaves("Safe")


func test_an_event_that_sends_itself_is_cut():
	run("Echoing Safe", FullProbe)
	on("Echoing", "event", state("Echoing").send_event.bind("echo"))
	expect_machine_error(["echo"])
	machine.send_event("echo")
	check_near(state("Echoing").events.size(), 1000, 1)
	check(machine.change_state("Safe"))


func test_a_cycle_that_doubles_its_requests_is_cut_too():
	run("Echoing Safe", FullProbe)
	on("Echoing", "event", in_turn([machine.send_event.bind("echo"), machine.send_event.bind("echo")]))
	expect_machine_error(["limit of 10000"])
	expect_machine_error(["cycle"])
	machine.send_event("echo")
	check(machine.change_state("Safe"))
	check_leaves("Safe")


func test_a_cycle_of_restarts_is_cut():
	run("Again")
	on("Again", "enter", machine.start)
	expect_machine_error([])
	machine.start()
	state("Again").reactions.clear()
	machine.start()
	check_leaves("Again")


func test_the_queue_is_dropped():
	run("Rest Ping Pong Safe")
	on("Ping", "enter", machine.change_state.bind("Pong"))
	on("Pong", "enter", machine.change_state.bind("Ping"))
	expect_machine_error(["Ping", "Pong"])
	machine.change_state("Ping")
	journal.clear()
	machine.send_event("anything")
	machine.advance(1.0)
	check_journal("")


func test_a_cycle_by_way_of_another_machine_is_cut():
	run("Ask Safe", FullProbe)
	var other := begin(make("Answer", FullProbe))
	on("Ask", "event", other.send_event.bind("ball"))
	on("Answer", "event", machine.send_event.bind("ball"), other)
	expect_error("ball")
	machine.send_event("ball")
	check_near(state("Ask").events.size(), 1000, 1)
	check(machine.change_state("Safe"))


func test_a_chain_just_under_the_limit_runs_to_its_end():
	run("Counting", FullProbe)
	var heard: Array = state("Counting").events
	on("Counting", "event", func(): return heard.size() < 999 and machine.send_event("next"))
	machine.send_event("next")
	check_equal(heard.size(), 999)
	heard.clear()
	machine.send_event("next")
	check_equal(heard.size(), 999, "each outermost call counts afresh")


func test_many_requests_from_one_hook_are_no_cycle():
	run("A B", FullProbe)
	on("B", "enter", func(): return range(5000).map(func(i): return machine.send_event("tick", i)))
	machine.change_state("B")
	check_equal(state("B").events.map(func(heard): return heard[1]), range(5000))


func test_many_answers_from_other_machines_are_no_cycle():
	run("A Calling", FullProbe)
	var other := begin(make("Answer", FullProbe))
	on("Answer", "event", machine.send_event.bind("here"), other)
	on("Calling", "enter", func(): return range(2000).map(func(_i): return other.send_event("call")))
	machine.change_state("Calling")
	check_equal(state("Calling").events.size(), 2000)


func test_a_request_to_another_machine_runs_at_once():
	run("A X(Y)")
	var other := begin(make("M N"))
	on("X", "enter", func(): note([other.change_state("N"), other.is_in_state("N")]))
	machine.change_state("X")
	check_journal("-A +X -M +N [true, true] +Y")


func test_a_cycle_round_a_long_ring_of_machines_is_cut():
	var ring := range(40).map(func(_i): return begin(make("Ear", FullProbe)))
	for i in ring.size():
		on("Ear", "event", ring[(i + 1) % ring.size()].send_event.bind("ball"), ring[i])
	expect_error("ball")
	ring[0].send_event("ball")
	check_near(state("Ear", ring[0]).events.size(), 1000, 1)


func test_a_cycle_through_a_nested_machine_is_cut():
	build("Safe Again")
	make("End:final").reparent(state("Again"))
	route("Again", "Again", "done", {reenter = true})
	begin()
	expect_error(["cycle", "Again"])
	machine.change_state("Again")
	check(machine.change_state("Safe"))


func test_a_cycle_of_timers_too_short_to_matter_does_not_hold_up_the_tick():
	build("Ping Pong")
	route("Ping", "Pong", "", {delay = 1e-8})
	route("Pong", "Ping", "", {delay = 1e-8})
	begin()
	expect_machine_error(["Ping", "Pong"])
	machine.advance(1.0)


func test_a_wait_of_no_time_in_a_loop_runs_once_a_tick():
	run("A", FullProbe)
	on("A", "event", machine.send_event_after.bind(0.0, "again"))
	machine.send_event("again")
	ticks(3)
	check_equal(state("A").events.size(), 4)


func _check_it_rests_and_works():
	check_near(journal.size() / 2.0, 1000, 1, "steps taken")
	check_equal(Outline.illegality(machine, true), "")
	check(machine.is_running())
	check(machine.change_state("Safe"))
	check_leaves("Safe")
