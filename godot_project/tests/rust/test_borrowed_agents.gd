extends "res://tests/rust/knight_case.gd"
## Calls from a Rust agent's own `&mut self` methods.


func _run_squire() -> void:
	build_with(Squire.new())
	agent.machine = machine
	Squire.attach_closures(machine)
	begin()


func test_a_request_waits_in_a_chart_of_closures() -> void:
	_run_squire()
	agent.send_while_borrowed("go")
	check_equal(agent.errands, 0)
	await process_frames(1)
	check_equal([agent.errands, machine.current_state], [1, &"Away"])


func test_a_request_waits_in_a_chart_of_scripts() -> void:
	build_with(Page.new(), "A B")
	on("B", "enter", func() -> void: agent.errands += 1)
	begin()
	agent.change_while_borrowed("B")
	check_equal(agent.errands, 0)
	await process_frames(1)
	check_equal(agent.errands, 1)


func test_a_chart_with_no_rust_code_can_be_advanced() -> void:
	build_with(Page.new(), "A B")
	route("A", "B", "", {delay = 1.0})
	begin()
	agent.advance_while_borrowed()
	check_journal("-A +B")


func test_a_lent_request_runs_at_once() -> void:
	_run_squire()
	agent.send_while_lent("go")
	check_equal(agent.errands, 1)


func test_a_call_back_into_the_agent_inside_lend_waits_for_its_end() -> void:
	run_guard()
	agent.call_while_lent(agent.change_while_borrowed.bind("Guard"))
	check_journal("asked Guard")
	machine.change_state("Rest")
	agent.call_while_lent(agent.change_while_borrowed.bind("Guard"))
	check_journal("+Rest asked -Rest +Guard Guard")


func test_a_call_back_can_lend_again() -> void:
	run_guard()
	agent.call_while_lent(agent.count_block)
	check_journal("+Guard Guard")


func test_a_loan_serves_every_machine_of_the_agent() -> void:
	run_guard()
	var second: StateMachine = machine.duplicate()
	agent.add_child(second)
	journal.clear()
	agent.call_while_lent(second.change_state.bind("Thrust"))
	check_journal("Thrust:3 Guard")


func test_a_question_that_needs_the_agent_says_how_to_ask() -> void:
	_run_squire()
	route("", "", "count", {guard = "errands == 0"})
	check("would fire" in agent.explain("go", true))
	check("Nothing listens" in agent.explain("other", false))
	for event: String in ["go", "count"]:
		expect_machine_error(["explain_event()", "state_machine()"])
		check("borrowed" in agent.explain(event, false))
	build_with(Page.new(), "A B", FullProbe)
	begin()
	expect_machine_error(["can_change_state_to()", "lend"])
	check(not agent.can_change_while_borrowed("B"))


func test_a_borrowed_agent_can_validate_guards_that_name_its_members() -> void:
	run_guard()
	route("Guard", "Rest", "", {guard = "is_armed"})
	check_equal(agent.validate_while_borrowed(), 0)


func test_an_agent_with_no_machine_is_told_so() -> void:
	expect_error(["state_machine()", "lend_to"])
	check(not keep(Knight.new()).is_guarding())
