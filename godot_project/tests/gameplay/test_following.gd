extends "res://tests/kit/chart_case.gd"
## A nested machine with `follows_outer_machine`.

var inner: StateMachine


func test_it_is_offered_events_before_the_state_that_holds_it():
	_build_pair()
	route("X", "Y", "hit", {}, inner)
	route("A", "B", "hit")
	watch(inner)
	begin()
	check("The machine under" in machine.explain_event("hit"))
	check(machine.send_event("hit", 3))
	check_journal("-X +Y X>Y")
	check_equal(state("Y", inner).state_entry_data, 3)
	machine.send_event("hit")
	check_journal("-Y -A +B", "and it does not call the event unhandled")


func test_the_outer_board_is_its_boards_parent():
	_build_pair()
	machine.initial_values = {alarm = false}
	route("X", "Y", "", {guard = "alarm"}, inner)
	begin().blackboard.set_value("alarm", true)
	check_leaves("Y", inner)
	machine.blackboard = StateBlackboard.new()
	check_equal(inner.blackboard.parent, machine.blackboard)
	inner.follows_outer_machine = false
	check_equal(inner.blackboard.parent, null)


func test_it_runs_on_the_outer_clock_alone():
	_build_pair()
	machine.auto_advance = false
	machine.time_scale = 2.0
	route("X", "Y", "", {delay = 1.0}, inner)
	begin()
	await physics_frames(3)
	check_equal(state("X", inner).time_in_state, 0.0)
	machine.advance(0.25)
	check_equal(state("X", inner).deltas, [0.5])
	machine.advance(0.25)
	check_leaves("Y", inner)


func test_it_gets_each_tick_once_and_from_its_states_entry():
	_build_pair()
	route("B", "A", "", {delay = 0.75})
	await physics_frames(1)
	begin()
	await physics_frames(10)
	check_equal(state("X", inner).deltas.size(), 10)
	machine.change_state("B")
	machine.advance(1.0)
	check_near(state("X", inner).time_in_state, 0.25, 1e-8)


func test_it_can_begin_to_follow_while_both_run():
	_build_pair()
	inner.follows_outer_machine = false
	begin()
	await physics_frames(2)
	inner.follows_outer_machine = true
	machine.time_scale = 0.5
	await physics_frames(2)
	check_equal(state("X", inner).deltas.slice(-3), [TICK, TICK / 2, TICK / 2])


func _build_pair():
	build("A B")
	inner = make("X Y", FullProbe)
	inner.follows_outer_machine = true
	inner.reparent(state("A"))
