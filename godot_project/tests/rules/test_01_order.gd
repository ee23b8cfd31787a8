extends "res://tests/kit/chart_case.gd"
## Rule 1: exits, the action, entries, and then `state_changed`.


func test_exits_go_up_then_the_action_then_entries_go_down():
	build("A(B(C)) X(Y(Z))")
	label(route("C", "Z", "go"), "action")
	begin()
	watch()
	machine.send_event("go")
	check_journal("-C -B -A !action +X +Y +Z C>Z")


func test_starting_enters_parents_first_and_reports_the_first_leaf():
	build("A(B(C)) X")
	watch()
	add_child(agent)
	check_journal("+A +B +C >C")


func test_a_hook_runs_before_its_signal():
	run("A(B) X(Y)")
	for state_name in ["A", "B", "X", "Y"]:
		state(state_name).entered.connect(note.bind(state_name + ".entered"))
		state(state_name).exited.connect(note.bind(state_name + ".exited"))
	watch()
	machine.change_state("Y")
	check_journal("-B B.exited -A A.exited +X X.entered +Y Y.entered B>Y")


func test_states_with_no_script_still_emit():
	run("A B", null)
	machine.change_state("B")
	machine.change_state("A")
	state("A").exited.connect(note.bind("exited"))
	state("B").entered.connect(note.bind("entered"))
	watch()
	machine.change_state("B")
	check_journal("exited entered A>B", "listeners that connect late are heard")


func test_a_state_is_active_in_its_own_enter():
	run("A X(Y)")
	on("X", "enter", func(): note([state("X").is_active(), machine.is_in_state("X"), state("Y").is_active()]))
	on("Y", "enter", func(): note([machine.current_state, state("A").is_active()].map(func(v): return str(v))))
	machine.change_state("X")
	check_journal('-A +X [true, true, false] +Y ["Y", "false"]')


func test_the_machine_has_settled_when_state_changed_is_emitted():
	run("A B")
	machine.state_changed.connect(func(_from, _to): note(machine.previous_state + "," + machine.current_state))
	machine.change_state("B")
	check_journal("-A +B A,B")


func test_state_changed_comes_once_for_each_region_that_moved():
	build("P:parallel(L(L1 L2) M(M1 M2) R(R1 R2))")
	label(route("L1", "L2", "go"), "left")
	label(route("R1", "R2", "go"), "right")
	begin()
	watch()
	machine.send_event("go")
	check_journal("-R1 -L1 !left !right +L2 +R2 L1>L2 R1>R2")
	machine.change_state("M2")
	check_journal("-M1 +M2 M1>M2")


func test_regions_enter_in_tree_order_and_exit_in_reverse():
	run("A P:parallel(L(L1) R(R1))")
	machine.change_state("P")
	check_journal("-A +P +L +L1 +R +R1")
	machine.change_state("A")
	check_journal("-R1 -R -L1 -L -P +A")
