extends "res://tests/kit/chart_case.gd"
## Rule 5: a state that has exited has no say.


func test_a_leafs_first_request_wins():
	run("A B C", FullProbe)
	on("A", "physics", in_turn([state("A").change_state.bind("B"), state("A").change_state.bind("C")]))
	machine.advance(TICK)
	check_journal("-A +B")


func test_a_parent_that_is_still_active_gets_both_requests():
	run("P(A B C)", FullProbe)
	once("P", "physics", in_turn([state("P").change_state.bind("B"), state("P").change_state.bind("C")]))
	machine.advance(TICK)
	check_journal("-A +B -B +C")


func test_the_machines_own_requests_are_never_stale():
	run("A B C", FullProbe)
	on("A", "physics", in_turn([machine.change_state.bind("B"), machine.change_state.bind("C")]))
	machine.advance(TICK)
	check_journal("-A +B -B +C")


func test_a_request_in_exit_is_dropped():
	run("A B C")
	once("A", "exit", state("A").change_state.bind("C"))
	machine.change_state("B")
	check_journal("-A +B")


func test_every_kind_of_request_is_dropped_once_the_state_has_exited():
	build("A B C D")
	route("", "D", "done")
	route("A", "D", "done")
	begin()
	machine.push_state("B")
	journal.clear()
	var stale := state("A")
	stale.change_state("C")
	stale.push_state("C")
	stale.pop_state()
	stale.revert_state()
	stale.finish_state()
	check_journal("")
	check_equal(stale.last_result, State.RESULT_CANCELLED)
	check(machine.pop_state(), "the stack is as it was")


func test_every_kind_of_waiting_request_is_dropped():
	for request in [["change_state", "C"], ["push_state", "C"], ["pop_state"], ["revert_state"], ["finish_state"]]:
		build("Start A B C", FullProbe)
		route("A", "C", "done")
		begin()
		machine.push_state("A")
		journal.clear()
		on("A", "physics", func(): return [machine.push_state("B"), state("A").callv(request[0], request.slice(1))])
		machine.advance(TICK)
		check_journal("-A +B", request[0])


func test_an_event_from_a_state_that_has_exited_still_arrives():
	build("A B C")
	route("B", "C", "go")
	begin()
	once("A", "exit", state("A").send_event.bind("go"))
	machine.change_state("B")
	check_journal("-A +B -B +C")


func test_an_await_that_resumes_in_an_inactive_state_changes_nothing():
	run("A B C")
	_change_when_rung()
	machine.change_state("B")
	agent.rang.emit()
	check_journal("-A +B resumed")


func test_an_await_that_resumes_in_an_active_state_works():
	run("A B C")
	_change_when_rung()
	agent.rang.emit()
	check_journal("resumed -A +C")


func _change_when_rung():
	await agent.rang
	note("resumed")
	state("A").change_state("C")
