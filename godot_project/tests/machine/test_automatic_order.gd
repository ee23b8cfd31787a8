extends "res://tests/kit/chart_case.gd"
## Automatic transitions that hold at the same time, and guards that hold for a whole frame.

const PRESSED := 'Input.is_action_just_pressed("ui_accept")'


func _exit_tree():
	Input.action_release("ui_accept")


func test_the_first_any_state_transition_wins_and_the_machine_rests():
	_build_mortal()
	route("", "Flee", "", {guard = "health < 5"})
	begin()
	agent.health = 0
	ticks(3)
	check_journal("-Idle +Dead")
	agent.health = 3
	ticks(1)
	check_journal("-Dead +Flee")


func test_a_later_transition_that_turns_true_afterwards_still_fires():
	_build_mortal()
	machine.initial_values = {revive = false}
	route("", "Idle", "", {guard = "revive"})
	on("Idle", "enter", agent.set.bind("health", 10))
	begin()
	agent.health = 0
	ticks(2)
	machine.blackboard.set_value("revive", true)
	check_journal("-Idle +Dead -Dead +Idle")


func test_a_later_transition_whose_state_ends_the_first_ones_guard_still_fires():
	build("Fall Ground Jump")
	machine.initial_values = {on_floor = false, jump = false}
	route("", "Ground", "", {guard = "on_floor"})
	route("", "Jump", "", {guard = "on_floor and jump"})
	on("Jump", "enter", machine.blackboard.set_value.bind("on_floor", false))
	begin().blackboard.set_value("jump", true)
	machine.blackboard.set_value("on_floor", true)
	check_journal("-Fall +Ground -Ground +Jump")


func test_a_transition_into_another_region_moves_that_region_alone():
	build("P:parallel(A(A1 A2) B(B1 B2) C(C1 C2))")
	route("A2", "B2", "go")
	begin()
	machine.change_state("A2")
	machine.change_state("C2")
	journal.clear()
	machine.send_event("go")
	check_journal("-B1 +B2")
	check_leaves("A2 B2 C2")


func test_one_press_is_one_swap():
	build("A B")
	route("A", "B", "", {guard = PRESSED})
	route("B", "A", "", {guard = PRESSED})
	begin()
	await _press()
	check_journal("-A +B")
	await _press()
	check_journal("-B +A")


func test_one_press_is_one_swap_however_often_the_frame_is_advanced():
	build("A B")
	route("A", "B", "", {guard = PRESSED})
	route("B", "A", "", {guard = PRESSED})
	begin()
	Input.action_press("ui_accept")
	ticks(4)
	check_journal("-A +B")
	await physics_frames(2)


func test_one_press_is_one_step_round_a_circle_of_callables():
	build("A B C")
	for ends in [["A", "B"], ["B", "C"], ["C", "A"]]:
		route(ends[0], ends[1], "", {guard_callable = Input.is_action_just_pressed.bind("ui_accept")})
	begin()
	await _press()
	check_journal("-A +B")


func test_one_press_is_one_visit_to_a_state_that_returns_at_once():
	build("Idle Attack")
	route("Idle", "Attack", "", {guard = PRESSED})
	route("Attack", "Idle")
	begin()
	await _press()
	check_journal("-Idle +Attack -Attack +Idle")


func test_one_press_still_runs_down_a_chain_that_ends():
	build("A B C")
	route("A", "B", "", {guard = PRESSED})
	route("B", "C", "", {guard = PRESSED})
	route("C", "A", "", {guard = "health < 5"})
	begin()
	await _press()
	check_journal("-A +B -B +C")


func _build_mortal():
	build("Idle Flee Dead")
	route("", "Dead", "", {guard = "health <= 0"})


func _press():
	await process_frames(1)
	Input.action_press("ui_accept")
	await physics_frames(3)
	Input.action_release("ui_accept")
	await physics_frames(2)
