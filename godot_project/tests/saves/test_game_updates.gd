extends "res://tests/saves/busy_case.gd"
## A save outlives changes to the chart.


func test_new_and_reordered_states_are_fine():
	var saved := busy_save()
	build_busy()
	for parent in [machine, state("Hurt"), state("Legs")]:
		var added := new_state("New" + parent.name)
		parent.add_child(added)
		parent.move_child(added, 0)
	begin()
	check_equal(machine.load_state(saved), OK)
	check_busy_future()


func test_a_new_transition_does_not_take_another_ones_timer():
	var saved := busy_save()
	build_busy()
	state("Reel").move_child(route("Reel", "Home", "", {delay = 50.0}), 0)
	state("Hurt").move_child(route("Hurt", "Home", "other", {delay = 50.0}), 0)
	begin()
	machine.load_state(saved)
	check_busy_future()


func test_new_children_and_regions_start_in_their_initial_states():
	_load("P:parallel(L(L1 L2))", "L2", "P:parallel(L(L1 L2(X Y)) R(R1 R2))")
	check_leaves("X R1")


func test_a_removed_state_falls_back_to_its_parents_initial_state():
	expect_warning(["Machine", "Gone"])
	_load("A B(B1 Gone(Deep))", "Deep", "A B(B1 B2)")
	check_leaves("B1")


func test_a_removed_top_level_state_falls_back_to_the_machines():
	expect_warning(["Machine", "Gone"])
	_load("A B Gone", "Gone", "A B")
	check_leaves("A")


func test_a_renamed_state_is_mapped():
	_load("A B(B1 Old)", "Old", "A B(B1 New)", {Old = "New"})
	check_leaves("New")
	check_equal(state("New").time_in_state, 1.0)


func test_a_renamed_parent_takes_its_children_along():
	_load("A(Idle Busy) Old(Idle Busy)", "Old/Busy", "A(Idle Busy) New(Idle Busy)", {Old = "New"})
	check_leaves("New/Busy")


func test_a_state_that_moved_is_found_by_its_name():
	_load("A Run", "Run", "A Ground(Idle Run)")
	check_leaves("Run")


func test_regions_that_became_alternatives_load_as_one_of_them():
	expect_warning(["Machine", "P/L"])
	_load("P:parallel(L R)", "R", "P(L R)")


func test_a_removed_state_on_the_stack_or_in_history_is_harmless():
	var saved := busy_save()
	build_busy()
	for gone in ["Vault", "Aim"]:
		state(gone).free()
	begin()
	check_equal(machine.load_state(saved), OK)
	machine.pop_state()
	check_leaves("Run Rest")
	machine.change_state("Home")
	check(machine.current_state in [&"Hall", &"Stairs"])


func test_a_new_initial_value_is_there_after_loading_an_old_save():
	run("A")
	var saved := machine.save_state()
	build("A")
	machine.initial_values = {stamina = 5}
	begin()
	machine.load_state(saved)
	check_equal(machine.blackboard.get_value("stamina"), 5)


func test_a_waiting_load_that_has_lost_its_states_outlives_another_edit():
	run("A Gone")
	machine.change_state("Gone")
	var saved := machine.save_state()
	build("A B")
	check_equal(machine.load_state(saved), OK)
	machine.add_child(new_state("New"))
	expect_warning("Gone")
	begin()
	check_leaves("A")


func _load(old_outline, active, new_outline, renamed := {}):
	run(old_outline)
	machine.change_state(active)
	machine.advance(1.0)
	var saved := machine.save_state()
	run(new_outline)
	machine.renamed_states = renamed
	check_equal(machine.load_state(saved), OK)
	check_equal(Outline.illegality(machine, true), "")
	check_journal("")
