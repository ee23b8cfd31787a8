extends "res://tests/kit/chart_case.gd"
## Each mistake gets one error with the node's path, and changes nothing.


func test_a_machine_with_no_states():
	build("")
	_check_does_not_start(["Machine", "no states"])
	check_equal(machine.validate().size(), 1)


func test_a_state_outside_a_machine():
	var stray := new_state("Stray")
	expect_error([str(get_path()) + "/Stray", "StateMachine"])
	add_child(stray)
	await process_frames(2)
	check_equal([stray.is_active(), stray.machine, stray.agent, stray.time_in_state], [false, null, null, 0.0])
	check_journal("")


func test_a_request_from_a_state_outside_a_machine():
	var stray: State = keep(new_state("Stray"))
	for callable in [stray.change_state.bind("A"), stray.send_event.bind("go"), stray.pop_state, stray.finish_state]:
		expect_error(["Stray", "StateMachine"])
		check(not callable.call())


func test_a_transition_outside_a_machine():
	var stray := StateTransition.new()
	stray.name = "Stray"
	expect_error(str(get_path()) + "/Stray")
	add_child(stray)
	await process_frames(2)


func test_an_initial_state_that_is_no_descendant():
	build("A(A1) B")
	state("A").initial_state = state("B")
	_check_does_not_start(["Machine", "A", "initial"])


func test_an_initial_state_of_another_machine():
	build("A")
	machine.initial_state = state("X", make("X"))
	_check_does_not_start(["Machine", "initial"])


func test_every_problem_is_in_the_one_error():
	build("A B")
	route("A", "B", "go", {guard = "1 +"}).name = "First"
	route("B", "", "go", {target = state("X", make("X"))}).name = "Second"
	_check_does_not_start(["A/First", "B/Second"])


func test_a_mended_machine_starts():
	build("A B")
	var transition := route("A", "B", "go", {guard = "1 +"})
	_check_does_not_start(["Machine"])
	transition.guard = "1 + 1"
	machine.start()
	machine.send_event("go")
	check_journal("+A -A +B")


func test_a_bad_edit_while_running_leaves_the_machine_usable():
	build("A B C")
	var transition := route("A", "B", "go")
	begin()
	expect_machine_error([])
	transition.guard = "1 +"
	check(machine.change_state("C"))
	await physics_frames(2)
	check_journal("-A +C")


func test_a_bad_delta():
	run("A", FullProbe)
	for delta in [-1.0, NAN, INF]:
		expect_machine_error(["delta"])
		machine.advance(delta)
	check_equal([state("A").time_in_state, state("A").deltas], [0.0, []])


func test_a_bad_time_scale():
	run("A")
	for scale in [-1.0, NAN, INF]:
		expect_machine_error(["time_scale"])
		machine.time_scale = scale
	check_equal(machine.time_scale, 1.0)


func test_bad_seconds():
	run("A")
	watch()
	for seconds in [-1.0, NAN]:
		for callable in [machine.send_event_after, machine.buffer_event]:
			expect_machine_error(["seconds"])
			callable.call(seconds, "go")
		expect_error("lifetime")
		machine.blackboard.set_value("key", 1, seconds)
	machine.advance(1.0)
	check_journal("")
	check(not machine.blackboard.has_value("key"))


func test_a_huge_time_does_not_wrap_round():
	run("A")
	watch()
	machine.advance(1.0)
	machine.send_event_after(1e300, "never")
	machine.advance(1e6)
	check_journal("")


func test_a_bad_delay():
	build("A B")
	expect_error("delay")
	route("A", "B", "go", {delay = NAN})
	add_child(agent)


func test_a_bad_kind():
	build("A")
	expect_error("state_kind")
	state("A").set("state_kind", 99)
	check_equal(state("A").state_kind, State.KIND_NORMAL)


func test_an_empty_event_fires_no_automatic_transition():
	build("A B")
	route("A", "B", "", {delay = 1.0})
	begin()
	check(not machine.send_event(""))
	check_journal("")


func test_advance_from_a_hook_does_not_nest():
	run("A", FullProbe)
	once("A", "physics", machine.advance.bind(1.0))
	expect_machine_error(["advance"])
	machine.advance(0.5)
	check_equal(state("A").deltas, [0.5])


func _check_does_not_start(parts):
	expect_error(parts + [str(get_path())])
	add_child(agent)
	check(not machine.is_running())
	machine.advance(1.0)
	check_journal("")
