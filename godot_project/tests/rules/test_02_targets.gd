extends "res://tests/kit/chart_case.gd"
## Rule 2: only what lies on the way is exited and entered.


func test_initial_states_on_the_way_are_not_entered():
	run("A X(X1 X2(Y1 Y2))")
	machine.change_state("Y2")
	check_journal("-A +X +X2 +Y2")


func test_a_compound_target_enters_its_initial_states():
	run("A X(X1(Y1 Y2) X2)")
	machine.change_state("X")
	check_journal("-A +X +X1 +Y1")


func test_other_regions_enter_their_initial_states():
	run("A P:parallel(L(L1 L2) M(M1 M2) R(R1 R2))")
	machine.change_state("M2")
	check_journal("-A +P +L +L1 +M +M2 +R +R1")


func test_shared_ancestors_stay():
	run("Top(A(A1 A2) B(B1))")
	machine.change_state("A2")
	check_journal("-A1 +A2")
	machine.change_state("B1")
	check_journal("-A2 -A +B +B1")


func test_other_regions_stay_even_when_the_request_comes_from_one():
	run("P:parallel(L(L1 L2) R(R1 R2))")
	machine.change_state("R2")
	check_journal("-R1 +R2")
	state("L1").change_state("R1")
	check_journal("-R2 +R1")


func test_an_active_target_changes_nothing():
	run("A(A1 A2) B")
	machine.change_state("A2")
	journal.clear()
	watch()
	check(machine.change_state("A2"))
	check(machine.change_state("A"))
	check_journal("")
	check_equal(machine.previous_state, &"A1")


func test_restart_exits_and_enters_again():
	run("Top(A(A1 A2)) B")
	machine.change_state("A2")
	machine.advance(1.0)
	journal.clear()
	machine.restart_state("A2")
	check_journal("-A2 +A2")
	check_equal(state("A2").time_in_state, 0.0)
	machine.restart_state("A")
	check_journal("-A2 -A +A +A1")


func test_restarting_an_inactive_state_goes_there():
	run("A B")
	machine.restart_state("B")
	check_journal("-A +B")


func test_restarting_inside_a_region_leaves_the_others():
	run("P:parallel(L(L1) R(R1))")
	machine.restart_state("R1")
	check_journal("-R1 +R1")
