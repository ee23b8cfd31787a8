extends "res://tests/kit/chart_case.gd"
## History states, `revert_state` and the stack.

const MOODS := "Away Home(Calm(Sit Lie) Wild(Jump Spin) Back:%s)"


func test_shallow_history_resumes_one_level():
	_leave_from_spin("shallow")
	machine.change_state("Back")
	check_journal("-Away +Home +Wild +Jump")


func test_deep_history_resumes_the_leaves():
	_leave_from_spin("deep")
	watch()
	machine.change_state("Back")
	check_journal("-Away +Home +Wild +Spin Away>Spin")
	check(not state("Back").is_active())


func test_history_is_used_only_when_it_is_the_target():
	_leave_from_spin("deep")
	machine.change_state("Home")
	check_journal("-Away +Home +Calm +Sit")


func test_history_placed_first_always_resumes():
	run("Away Home(Back:deep A B)")
	machine.change_state("Home")
	check_journal("-Away +Home +A", "the first time, it is the first sibling that is no history")
	for state_name in ["B", "Away", "Home"]:
		machine.change_state(state_name)
	check_journal("-A +B -B -Home +Away -Away +Home +B")


func test_a_history_states_initial_state_is_for_the_first_time():
	build(MOODS % "shallow")
	state("Back").initial_state = state("Wild")
	route("Away", "Back", "return")
	begin()
	machine.send_event("return")
	check_journal("-Away +Home +Wild +Jump")


func test_deep_history_resumes_every_region():
	run("Away Home(Back:deep P:parallel(L(L1 L2) R(R1 R2)))")
	for state_name in ["L2", "R2", "Away", "Home"]:
		machine.change_state(state_name)
	check_leaves("L2 R2")


func test_revert_toggles():
	run("A B C")
	check(not machine.revert_state())
	machine.change_state("B")
	machine.change_state("C")
	journal.clear()
	check(machine.revert_state())
	check(machine.revert_state())
	check_journal("-C +B -B +C")


func test_revert_acts_on_one_level():
	run("A B(B1 B2)")
	machine.change_state("B")
	check(not machine.revert_state("B"))
	machine.change_state("B2")
	journal.clear()
	machine.revert_state("B")
	check_journal("-B2 +B1")
	state("B1").revert_state()
	check_journal("-B1 +B2")
	machine.revert_state()
	check_journal("-B2 -B +A")


func test_restarting_does_not_make_a_state_its_own_previous():
	run("A B")
	machine.change_state("B")
	machine.restart_state("B")
	machine.revert_state()
	check_leaves("A")


func test_pop_enters_exactly_the_states_that_were_left():
	run("P:parallel(L(L1 L2) R(R1 R2)) Stunned")
	machine.change_state("L2")
	machine.change_state("R2")
	journal.clear()
	check(machine.push_state("Stunned"))
	check_journal("-R2 -R -L2 -L -P +Stunned")
	check(state("Stunned").pop_state())
	check_journal("-Stunned +P +L +L2 +R +R2")
	check(not machine.pop_state())


func test_a_push_inside_a_region_leaves_the_others_alone():
	run("P:parallel(L(L1 L2) R(R1 R2))")
	state("L1").push_state("L2")
	machine.change_state("R2")
	machine.pop_state()
	check_journal("-L1 +L2 -R1 +R2 -L2 +L1")


func test_pushes_nest():
	run("A B C")
	for step in [machine.push_state.bind("B"), machine.push_state.bind("C"), machine.pop_state, machine.pop_state]:
		check(step.call())
	check_journal("-A +B -B +C -C +B -B +A")


func test_moving_inside_a_pushed_state_keeps_its_entry():
	run("A Menu(Main Options)")
	machine.push_state("Menu")
	machine.change_state("Options")
	machine.pop_state()
	check_leaves("A")


func test_leaving_a_pushed_state_by_another_route_discards_its_entry():
	run("A B C D")
	machine.push_state("B")
	machine.push_state("C")
	machine.change_state("D")
	journal.clear()
	check(not machine.pop_state())
	machine.change_state("B")
	check(not machine.pop_state())
	check_journal("-D +B")


func test_pushing_an_active_state_pushes_nothing():
	run("A B")
	machine.push_state("B")
	machine.push_state("B")
	machine.pop_state()
	check_journal("-A +B -B +A")


func _leave_from_spin(kind):
	run(MOODS % kind)
	machine.change_state("Spin")
	machine.change_state("Away")
	journal.clear()
