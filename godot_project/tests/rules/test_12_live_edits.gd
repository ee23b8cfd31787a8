extends "res://tests/kit/chart_case.gd"
## Rule 12: the chart can change while it runs.


func test_an_added_state_is_set_up_and_can_be_entered():
	run("A B", FullProbe)
	machine.change_state("B")
	journal.clear()
	show_hooks(["setup", "physics"])
	machine.add_child(new_state("New", FullProbe))
	check(machine.change_state("New"))
	machine.advance(TICK)
	check_journal("New.setup -B +New New.physics")


func test_a_child_added_to_an_active_leaf_is_entered():
	run("A B")
	state("A").add_child(new_state("Inner"))
	await physics_frames(2)
	check_journal("+Inner")
	check_leaves("Inner")


func test_a_region_added_to_an_active_parallel_state_is_entered():
	run("P:parallel(L R)")
	state("P").add_child(new_state("New"))
	await physics_frames(2)
	check_journal("+New")


func test_an_edit_keeps_times_timers_history_and_the_stack():
	build("A(Back:shallow A1 A2) B C D")
	route("C", "D", "", {delay = 1.0})
	route("D", "A", "late")
	begin()
	machine.change_state("A2")
	machine.change_state("B")
	machine.push_state("C")
	machine.send_event_after(2.0, "late")
	machine.advance(0.5)
	journal.clear()
	var first := new_state("First")
	machine.add_child(first)
	machine.move_child(first, 0)
	check_equal(state("C").time_in_state, 0.5)
	check_equal(machine.previous_state, &"B")
	machine.advance(0.5)
	check_journal("-C +D")
	machine.advance(1.0)
	check_journal("-D +A +A2")
	machine.push_state("B")
	first.free()
	machine.pop_state()
	check_journal("-A2 -A +B -B +A +A2")


func test_a_removed_state_is_unknown():
	run("A Gone")
	state("Gone").free()
	expect_machine_error(["Gone"])
	check(not machine.change_state("Gone"))
	check_journal("")


func test_removing_an_active_state_exits_it_and_enters_the_parents_initial_state():
	run("Top(A B(B1) C) Other")
	machine.change_state("B")
	journal.clear()
	state("Top").remove_child(keep(state("B")))
	check_leaves("A")
	check_journal("-B1 -B +A")


func test_queue_free_of_an_active_state_does_the_same():
	run("A B")
	machine.change_state("B")
	journal.clear()
	state("B").queue_free()
	await process_frames(3)
	check_journal("-B +A")


func test_removing_the_active_initial_state_enters_the_next():
	run("A B")
	machine.remove_child(keep(state("A")))
	check_leaves("B")
	check_journal("-A +B")


func test_removing_the_only_child_makes_its_parent_a_leaf():
	run("A(A1) B")
	state("A").remove_child(keep(state("A1")))
	check_leaves("A")
	check_journal("-A1")


func test_a_state_can_be_renamed_while_active():
	build("A B")
	route("B", "A", "back")
	begin()
	state("A").name = "Renamed"
	check_equal(machine.current_state, &"Renamed")
	check_journal("")
	machine.change_state("B")
	machine.send_event("back")
	check_journal("-Renamed +B -B +Renamed")


func test_an_inactive_state_can_move_to_another_parent():
	build("A B Moved")
	route("A", "Moved", "go")
	begin()
	state("Moved").reparent(state("B"))
	machine.send_event("go")
	check_journal("-A +B +Moved")


func test_reordering_keeps_the_active_state_and_changes_the_initial_one():
	run("A B")
	machine.move_child(state("B"), 0)
	check_leaves("A")
	machine.start()
	check_journal("-A +B")


func test_a_state_can_move_to_another_machine():
	run("A Moved")
	var other := begin(make("X"))
	var moved := state("Moved")
	moved.reparent(other)
	other.change_state("Moved")
	check_journal("-X +Moved")
	check(moved.machine == other and moved.agent == other.get_parent())


func test_transitions_can_be_added_reordered_changed_and_removed():
	run("A B C")
	var to_b := route("", "B", "go", {guard = "true"})
	var to_c := route("", "C", "go", {guard = "true"})
	machine.send_event("go")
	check_journal("-A +B")
	machine.move_child(to_c, to_b.get_index())
	machine.send_event("go")
	check_journal("-B +C")
	to_c.target = state("A")
	to_c.event = "home"
	machine.send_event("home")
	check_journal("-C +A")
	to_b.free()
	check(not machine.send_event("go"))


func test_an_added_automatic_transition_fires():
	run("A B")
	route("A", "B")
	await physics_frames(2)
	check_journal("-A +B")


func test_a_hook_may_add_a_state_and_go_there():
	run("A B")
	once("B", "enter", in_turn([machine.add_child.bind(new_state("New")), state("B").change_state.bind("New")]))
	machine.change_state("B")
	check_journal("-A +B -B +New")


func test_a_hook_may_remove_the_state_that_is_being_entered():
	run("A B C")
	machine.change_state("B")
	once("B", "exit", func(): state("C").free())
	machine.change_state("C")
	check_leaves("A")


func test_a_transition_whose_target_was_removed_does_not_become_a_plain_action():
	build("A Gone B")
	label(route("A", "Gone", "go"), "gone")
	begin()
	state("Gone").free()
	check(not machine.send_event("go"))
	check_equal(machine.validate().size(), 1)
	machine.change_state("B")
	check_journal("-A +B")
