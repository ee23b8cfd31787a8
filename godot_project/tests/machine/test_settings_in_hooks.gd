extends "res://tests/kit/chart_case.gd"
## A setting that a hook makes is used by all that the machine does next.


func test_enter_sets_the_delay_of_its_own_transition():
	build("A B C")
	var transition := route("B", "C", "", {delay = 5.0})
	on("B", "enter", transition.set.bind("delay", 1.0))
	begin().change_state("B")
	machine.advance(0.99)
	check_journal("-A +B")
	machine.advance(0.01)
	check_journal("-B +C")


func test_a_delay_that_enter_gives_to_an_instant_transition_holds_it_back():
	build("A B")
	on("A", "enter", route("A", "B").set.bind("delay", 1.0))
	begin()
	check_leaves("A")
	machine.advance(1.0)
	check_leaves("B")


func test_each_visit_of_one_long_tick_has_its_own_delay():
	build("A B")
	var transition := route("A", "B", "", {delay = 1.0})
	route("B", "A", "", {delay = 1.0})
	on("B", "exit", func(): transition.delay += 1.0)
	begin().advance(1000.0)
	var changes := machine.get_trace().filter(func(step): return step.to == &"B")
	check_equal(changes.back().time, 988.0, "1, 4, 8, 13 and so on")
	check_equal(state("A").time_in_state, 11.0)


func test_enter_sets_a_guard_a_target_or_an_event():
	build("A B C D")
	var automatic := route("B", "A")
	var done := route("B", "A", "other")
	on("B", "enter", func(): _retarget(automatic, done))
	begin().change_state("B")
	check_journal("-A +B -B +D")


func test_a_parents_enter_sets_its_initial_state():
	build("A P(X Y(Y1 Y2))")
	on("P", "enter", state("P").set.bind("initial_state", state("Y")))
	on("Y", "enter", state("Y").set.bind("initial_state", state("Y2")))
	begin()
	watch()
	machine.change_state("P")
	check_journal("-A +P +Y +Y2 A>Y2")


func test_an_explicit_target_beats_an_initial_state_set_on_the_way():
	build("A P(X Y)")
	on("P", "enter", state("P").set.bind("initial_state", state("Y")))
	begin().change_state("X")
	check_journal("-A +P +X")


func test_an_exit_sets_the_initial_state_of_the_target():
	build("A P(X Y)")
	on("A", "exit", state("P").set.bind("initial_state", state("Y")))
	begin().change_state("P")
	check_journal("-A +P +Y")


func test_setup_sets_the_machines_initial_state():
	build("A B", FullProbe)
	on("A", "setup", machine.set.bind("initial_state", state("B")))
	add_child(agent)
	check_journal("+B")


func test_an_edit_in_an_update_costs_no_other_state_its_update():
	build("P(A) B", FullProbe)
	var transition := route("A", "B", "", {delay = 9.0})
	on("P", "physics", func(): transition.delay += 1.0)
	show_hooks(["physics"])
	begin()
	ticks(2)
	check_journal("P.physics A.physics P.physics A.physics")


func test_a_cycle_whose_hooks_edit_the_chart_is_still_stopped():
	build("Z A B", FullProbe)
	var idle := route("Z", "A", "never")
	route("A", "B")
	route("B", "A")
	on("A", "enter", func(): idle.delay += 1.0)
	begin()
	expect_machine_error(["cycle"])
	machine.change_state("A")
	check(journal.size() < 2100, str(journal.size()))


func _retarget(automatic, done):
	automatic.guard = "false"
	done.event = "done"
	done.target = state("D")
	state("B").finish_state()
