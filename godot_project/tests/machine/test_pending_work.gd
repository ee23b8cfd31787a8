extends "res://tests/kit/chart_case.gd"
## Whatever a call sets off is done before it returns, and what a machine needs follows from its states.


func test_an_event_from_the_save_hook_runs_before_save_state_returns():
	build("A B", FullProbe)
	route("A", "B", "go")
	once("A", "save", machine.send_event.bind("go"))
	begin()
	var saved := machine.save_state()
	check_journal("-A +B")
	machine.load_state(saved)
	check_journal("-A +B", "it is part of the save")


func test_a_value_from_the_save_hook_fires_its_guard_before_save_state_returns():
	build("A B", FullProbe)
	machine.initial_values = {saved = false}
	route("A", "B", "", {guard = "saved"})
	begin()
	once("A", "save", machine.blackboard.set_value.bind("saved", true))
	machine.save_state()
	check_journal("-A +B")


func test_a_request_from_a_nested_machines_save_hook_runs_too():
	build("A B")
	var inner := make("X Y", FullProbe)
	inner.reparent(state("A"))
	begin()
	once("X", "save", in_turn([inner.change_state.bind("Y"), machine.change_state.bind("B")]), inner)
	machine.save_state()
	check_leaves("B")
	check(not inner.is_running())


func test_a_request_from_a_guard_that_is_being_explained_runs_before_explain_event_returns():
	build("A B C")
	route("A", "B", "go", {guard_callable = func(): return not machine.change_state("C")})
	begin().explain_event("go")
	check_journal("-A +C")


func test_requests_from_load_hooks_and_the_loaded_signal_run_before_load_state_returns():
	run("A B C", FullProbe)
	var saved := machine.save_state()
	once("A", "load", machine.change_state.bind("B"))
	machine.loaded.connect(machine.change_state.bind("C"))
	machine.load_state(saved)
	check_journal("-A +B -B +C")


func test_guards_are_polled_on_an_agent_that_replaces_a_freed_one():
	build("A B")
	route("A", "B", "", {guard = "health < 5"})
	var first := Actor.new()
	add_child(first)
	machine.agent = first
	begin()
	expect_error("health")
	first.free()
	await physics_frames(2)
	var second := Actor.new()
	add_child(second)
	machine.agent = second
	await physics_frames(2)
	second.health = 1
	await physics_frames(1)
	check_journal("-A +B")


func test_a_guard_is_polled_once_its_name_has_left_the_blackboard_for_the_agent():
	build("A B")
	machine.initial_values = {health = 10}
	route("A", "B", "", {guard = "health < 5"})
	begin()
	await physics_frames(2)
	machine.blackboard.erase_value("health")
	await physics_frames(2)
	agent.health = 1
	await physics_frames(1)
	check_journal("-A +B")


func test_a_machine_sleeps_on_an_expired_value_and_on_a_delay_with_gates():
	build("A B", null)
	var gated := GDScript.new()
	gated.source_code = "extends State\nfunc _can_enter(): return true"
	gated.reload()
	state("B").set_script(gated)
	machine.blackboard.set_value("alarm", false, TICK)
	route("A", "B", "", {guard = "alarm"})
	route("A", "B", "", {delay = 10.0})
	begin()
	await physics_frames(3)
	var visits := StateMachineTools.get_tick_count(machine)
	await physics_frames(5)
	check_equal(StateMachineTools.get_tick_count(machine), visits)
