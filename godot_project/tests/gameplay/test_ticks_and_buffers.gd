extends "res://tests/kit/chart_case.gd"
## No tick is lost, and a buffered event is taken as soon as it can be.


func test_states_that_swap_on_delays_guards_or_waits_get_every_tick():
	for kind in ["delay", "guard", "wait"]:
		build("A B", FullProbe)
		for ends in [["A", "B"], ["B", "A"]]:
			if kind == "wait":
				on(ends[0], "enter", _wait_and_change.bind(state(ends[0]), ends[1]))
			else:
				route(ends[0], ends[1], "", {delay = 0.1} if kind == "delay" else {guard = "time_in_state >= 0.1"})
		await physics_frames(1)
		begin()
		await physics_frames(60)
		check_equal(state("A").deltas.size() + state("B").deltas.size(), 60, kind)
		check(journal.count("+B") >= 4, kind)
		agent.free()


func test_a_buffered_event_is_taken_when_a_blackboard_window_opens():
	_build_combo({guard = "window"})
	machine.advance(0.1)
	machine.blackboard.set_value("window", true)
	check_journal("-A +B")


func test_it_is_taken_when_a_polled_window_opens():
	for guard in ["time_in_state >= 0.1", "health < 10"]:
		await physics_frames(1)
		_build_combo({guard = guard})
		await physics_frames(5)
		check_journal("")
		agent.health = 1
		await physics_frames(1)
		check_journal("-A +B")


func test_it_is_taken_when_a_veto_lifts():
	build("A B", FullProbe)
	route("A", "B", "attack")
	on("A", "can_exit", func(): return agent.health < 10)
	begin().buffer_event(0.2, "attack")
	await physics_frames(2)
	agent.health = 1
	await physics_frames(1)
	check_journal("-A +B")
	check_equal(state("A").events.size(), 1, "a handler is asked once")


func test_it_is_taken_when_a_cooldown_ends():
	_build_combo({cooldown = 0.1})
	machine.change_state("A")
	machine.buffer_event(0.2, "attack")
	machine.advance(0.15)
	check_near(state("B").time_in_state, 0.05, 1e-8)


func test_the_machine_sleeps_again_once_it_has_expired():
	_build_combo({guard = "health < 10"})
	await physics_frames(15)
	var visits := StateMachineTools.get_tick_count(machine)
	agent.health = 1
	await physics_frames(5)
	check_equal(StateMachineTools.get_tick_count(machine), visits)
	check_leaves("A")


func test_buffered_events_can_be_cleared():
	for cleared in [["other", "-A +B"], ["attack", ""], ["", ""]]:
		_build_combo({guard = "window"})
		machine.clear_buffered_events(cleared[0])
		machine.blackboard.set_value("window", true)
		check_journal(cleared[1])


func _build_combo(properties):
	build("A B")
	machine.initial_values = {window = false}
	route("A", "B", "attack", properties)
	begin().buffer_event(0.2, "attack")


func _wait_and_change(source: State, target):
	await source.wait_in_state(0.1)
	source.change_state(target)
