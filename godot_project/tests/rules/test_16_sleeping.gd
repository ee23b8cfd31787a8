extends "res://tests/kit/chart_case.gd"
## Rule 16: an idle machine costs nothing, and nobody can tell that it slept. The `wait` benchmark measures the cost.


func test_an_idle_machine_asks_the_engine_for_no_callback():
	run("A(B) C")
	await physics_frames(2)
	for node in [machine, state("A"), state("B")]:
		check(not node.is_processing() and not node.is_processing_internal(), node.name)
		check(not node.is_physics_processing() and not node.is_physics_processing_internal(), node.name)
		check(not node.is_processing_unhandled_input(), node.name)


func test_no_tick_visits_an_idle_machine():
	run("A(B) C")
	route("A", "C", "go")
	check_equal(await _visits_in(20), 0)


func test_a_machine_is_visited_only_while_a_state_has_updates():
	build("A")
	machine.add_child(new_state("Busy", FullProbe))
	begin().change_state("Busy")
	check_equal(await _visits_in(20), 20)
	machine.change_state("A")
	check_equal(await _visits_in(20), 0)


func test_a_machine_is_visited_only_while_a_guard_is_polled():
	build("A B")
	route("A", "B", "", {guard = "is_hurt()"})
	begin()
	check_equal(await _visits_in(20), 20)
	agent.health = 1
	check_equal(await _visits_in(20), 0)
	check_leaves("B")


func test_a_machine_sleeps_until_its_timer_is_due():
	build("A B")
	route("A", "B", "", {delay = 30 * TICK})
	begin()
	check_equal(await _visits_in(20), 0)
	check((await _visits_in(20)) in [1, 2], "it wakes for the timer alone")
	check_leaves("B")


func test_a_guard_on_an_event_is_not_polled():
	build("A B")
	route("A", "B", "go", {guard = "is_hurt()"})
	begin()
	await physics_frames(5)
	check_equal(agent.asked, 0)


func test_an_inactive_states_guard_is_not_polled():
	build("A B")
	route("B", "A", "", {guard = "is_hurt()"})
	begin()
	await physics_frames(5)
	check_equal(agent.asked, 0)


func test_time_passes_for_a_sleeping_machine():
	await physics_frames(1)
	run("A")
	await physics_frames(12)
	check_near(state("A").time_in_state, 12 * TICK, 1e-6)


func test_a_timer_set_during_sleep_counts_from_then():
	build("A B")
	route("A", "B", "go")
	begin()
	await physics_frames(10)
	machine.send_event_after(5 * TICK, "go")
	await physics_frames(4)
	check_journal("")
	await physics_frames(1)
	check_journal("-A +B")


func test_a_change_of_time_scale_moves_a_sleepers_alarm():
	build("A B")
	route("A", "B", "", {delay = 20 * TICK})
	await physics_frames(1)
	begin()
	await physics_frames(4)
	machine.time_scale = 0.0
	await physics_frames(30)
	machine.time_scale = 4.0
	await physics_frames(3)
	check_journal("")
	await physics_frames(1)
	check_journal("-A +B")


func test_it_wakes_when_it_enters_a_state_with_updates():
	build("A")
	machine.add_child(new_state("Busy", FullProbe))
	begin()
	await physics_frames(5)
	machine.change_state("Busy")
	await physics_frames(3)
	check_equal(state("Busy").deltas.size(), 3)
	check_near(state("Busy").deltas[0], TICK, 1e-6, "the time that it slept is not in the first delta")


func test_advance_brings_a_sleepers_alarm_forward():
	build("A B")
	route("A", "B", "", {delay = 1.0})
	await physics_frames(1)
	begin()
	ticks(57)
	await physics_frames(2)
	check_journal("")
	await physics_frames(1)
	check_journal("-A +B")


## How many of this many physics ticks visit the machine, once it has had two in which to fall asleep.
func _visits_in(count: int) -> int:
	await physics_frames(2)
	var before: int = StateMachineTools.get_tick_count(machine)
	await physics_frames(count)
	return StateMachineTools.get_tick_count(machine) - before
