extends "res://tests/kit/chart_case.gd"
## How states are named in requests and in reports.

const TWINS := "Ground(Idle Run) Water(Idle Swim(Fast)) Air"


func test_a_path_tells_twins_apart():
	run(TWINS)
	machine.change_state("Water/Idle")
	check(state("Water/Idle").is_active())
	check(machine.is_in_state("Water/Idle") and not machine.is_in_state("Ground/Idle"))
	check(machine.get_state("Ground/Idle") == state("Ground/Idle"))
	check(machine.change_state("Water/Swim/Fast"), "a path also serves for a unique name")


func test_reports_use_the_name_if_it_is_unique_and_else_the_path():
	run(TWINS)
	watch()
	machine.change_state("Run")
	check_journal("-Idle +Run Ground/Idle>Run")
	machine.change_state("Water")
	check_equal([machine.current_state, machine.previous_state], [&"Water/Idle", &"Run"])
	check_leaves("Water/Idle")


func test_every_reported_name_leads_back_to_its_state():
	run("Idle Ground(Idle Ground(Idle)) Air")
	for path in ["Ground/Idle", "Ground/Ground/Idle"]:
		machine.change_state(path)
		check(machine.get_state(machine.current_state) == state(path), path)
	machine.start()
	check(machine.get_state(machine.current_state) == machine.get_child(0), machine.current_state)


func test_inside_a_state_a_name_means_the_nearest_match():
	run(TWINS)
	machine.change_state("Fast")
	state("Fast").change_state("Idle")
	check_leaves("Water/Idle")
	state("Water").change_state("Run")
	state("Ground").change_state("Idle")
	check_leaves("Ground/Idle")


func test_an_ambiguous_name_lists_the_candidates():
	run(TWINS)
	machine.change_state("Air")
	journal.clear()
	expect_machine_error(["Ground/Idle", "Water/Idle"])
	check(not machine.change_state("Idle"))
	expect_machine_error(["Ground/Idle", "Water/Idle"])
	check(not state("Air").change_state("Idle"))
	check_journal("")


func test_an_unknown_name_suggests_the_likely_one_wherever_it_is_used():
	run(TWINS)
	var calls := [machine.change_state, machine.restart_state, machine.push_state, machine.revert_state]
	calls += [machine.is_in_state, machine.get_state, state("Ground").change_state, state("Ground").push_state]
	calls += [machine.add_transition.bind("Air", "go"), func(to): return machine.add_transition("Air", to, "go")]
	for callable in calls:
		expect_machine_error(["Siwm", "Swim"])
		check(not callable.call("Siwm"), str(callable))
	check_journal("")


func test_an_unknown_name_in_a_hook_is_refused_at_once():
	run("A B")
	on("B", "enter", func(): note(state("B").change_state("Nowhere")))
	expect_machine_error(["Nowhere"])
	machine.change_state("B")
	check_journal("-A +B false")


func test_an_unknown_name_before_the_start_is_reported_once():
	build("A B")
	expect_error("Nowhere")
	machine.change_state("Nowhere")
	add_child(agent)
	check_journal("+A")


func test_odd_names_are_errors():
	run(TWINS)
	for odd in ["", "/", "Ground/", "Ground/Swim", "..", "run", "x".repeat(100_000)]:
		expect_machine_error([])
		check(not machine.change_state(odd), odd.left(20))
	check_journal("")


func test_names_may_have_spaces_and_any_letters():
	build("A")
	for state_name in ["Wall Slide", "走る", "Öl [b]"]:
		machine.add_child(new_state(state_name))
	begin()
	for state_name in ["Wall Slide", "走る", "Öl [b]"]:
		machine.change_state(state_name)
		check_equal(machine.current_state, StringName(state_name))
