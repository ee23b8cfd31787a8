extends "res://tests/kit/chart_case.gd"
## A StateMachine under a State.

var inner: StateMachine


func test_it_starts_and_stops_with_its_state():
	_nest("Off On", "X Y")
	add_child(agent)
	check_journal("+Off")
	check(not inner.is_running())
	machine.change_state("On")
	check_journal("-Off +On +X")
	inner.change_state("Y")
	machine.change_state("Off")
	check_journal("-X +Y -Y -On +Off")
	machine.change_state("On")
	check_journal("-Off +On +X")


func test_it_starts_once_under_the_initial_state():
	_nest("On Off", "X Y")
	add_child(agent)
	check_journal("+On +X")


func test_it_defaults_to_the_outer_agent():
	_nest("On", "X")
	begin()
	check(inner.agent == agent and state("X", inner).agent == agent)


func test_its_states_are_its_own():
	_nest("On Off", "Off X")
	begin()
	check_equal([machine.current_state, inner.current_state], [&"On", &"Off"])
	expect_machine_error(["X"])
	check(not machine.change_state("X"))


func test_its_finished_is_that_states_done():
	_nest("On Next", "X End:final")
	route("On", "Next", "done")
	begin()
	inner.change_state("End")
	check_journal("-X +End -End -On +Next")


func test_one_that_finishes_at_once_is_done_after_the_transition():
	_nest("Off On Next", "End:final")
	route("On", "Next", "done")
	begin()
	machine.change_state("On")
	check_journal("-Off +On +End -End -On +Next")


func test_an_inner_hook_may_leave_the_outer_state():
	_nest("On Off", "X Y(Y1)")
	begin()
	on("Y", "enter", machine.change_state.bind("Off"), inner)
	inner.change_state("Y")
	check_leaves("Off")
	check(not inner.is_running())
	for state_name in ["Y", "Y1"]:
		check_equal(journal.count("+" + state_name), journal.count("-" + state_name))


func test_it_ticks_once_and_only_while_its_state_is_active():
	_nest("On Off", "X")
	await physics_frames(1)
	begin()
	await physics_frames(3)
	machine.change_state("Off")
	await physics_frames(3)
	check_equal(state("X", inner).deltas.size(), 3)


func test_it_has_a_clock_of_its_own():
	_nest("On", "X")
	inner.auto_advance = false
	machine.time_scale = 2.0
	begin()
	await physics_frames(3)
	machine.advance(1.0)
	inner.advance(0.25)
	check_equal(state("X", inner).deltas, [0.25])


func test_queue_free_exits_both_once():
	_nest("On", "X")
	begin()
	agent.queue_free()
	await process_frames(2)
	check_journal("-X -On")


func test_the_outer_save_holds_the_inner_machine():
	_nest("Off On", "X Y")
	begin()
	machine.change_state("On")
	inner.change_state("Y")
	var saved := machine.save_state()
	machine.change_state("Off")
	var saved_off := machine.save_state()
	journal.clear()
	machine.load_state(saved)
	check_leaves("Y", inner)
	machine.load_state(saved_off)
	check(not inner.is_running())
	check_journal("")


func test_loading_from_the_agents_ready_restores_both_silently():
	_nest("Off On", "X Y")
	begin().change_state("On")
	inner.change_state("Y")
	var saved := machine.save_state()
	journal.clear()
	_nest("Off On", "X Y")
	agent.set_script(preload("res://tests/saves/loading_agent.gd"))
	agent.saved = saved
	add_child(agent)
	check_journal("")
	check_equal([machine.current_state, inner.current_state], [&"On", &"Y"])


func test_a_waiting_load_can_be_saved_after_the_chart_has_shrunk():
	_nest("Off Spare Extra On", "X Y")
	begin().change_state("On")
	inner.change_state("Y")
	var saved := machine.save_state()
	_nest("Off Spare Extra On", "X Y")
	machine.load_state(saved)
	for gone in ["Spare", "Extra"]:
		state(gone).free()
	saved = machine.save_state()
	begin().start()
	check_equal(machine.load_state(saved), OK)
	check_leaves("Y", inner)


func test_an_outer_load_hook_may_edit_the_inner_machine():
	_nest("On", "Spare X Y")
	state("On").set_script(FullProbe)
	begin()
	inner.change_state("Y")
	var saved := machine.save_state()
	inner.change_state("X")
	once("On", "load", in_turn([func(): state("Spare", inner).free(), inner.is_running]))
	check_equal(machine.load_state(saved), OK)
	check_leaves("Y", inner)


func _nest(outer_outline, inner_outline):
	build(outer_outline)
	inner = make(inner_outline, FullProbe)
	inner.reparent(state("On"))
