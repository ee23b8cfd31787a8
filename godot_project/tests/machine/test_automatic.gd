extends "res://tests/kit/chart_case.gd"
## Automatic and delayed transitions.


func test_they_are_evaluated_on_entry():
	build("A B C")
	route("A", "B")
	route("B", "C", "", {guard = "health == 10"})
	add_child(agent)
	check_journal("+A -A +B -B +C")


func test_they_are_evaluated_after_each_step():
	build("P:parallel(L(L1 L2) R(R1 R2))")
	route("L1", "L2", "", {guard = 'In("R2")'})
	begin()
	machine.change_state("R2")
	check_journal("-R1 +R2 -L1 +L2")


func test_a_guard_on_the_agent_is_polled_on_each_tick():
	build("A B")
	route("A", "B", "", {guard = "is_hurt()"})
	begin()
	agent.asked = 0
	await physics_frames(3)
	check(agent.asked >= 3)
	agent.health = 1
	await physics_frames(1)
	check_journal("-A +B")


func test_a_guard_on_plain_values_fires_when_one_changes():
	_with_guard("ammo == 0 and not safe", {ammo = 1, safe = false})
	machine.blackboard.set_value("ammo", 0)
	check_journal("-A +B")


func test_a_guard_that_reaches_into_a_value_is_polled():
	for guard in ["bag.size() > 0", "bag == [1]", "1 in bag"]:
		_with_guard(guard, {bag = []})
		machine.blackboard.get_value("bag").append(1)
		await physics_frames(1)
		check_journal("-A +B", guard)


func test_a_value_set_in_a_hook_is_seen_after_the_step():
	build("A X(Y) B")
	machine.initial_values = {go = false}
	route("X", "B", "", {guard = "go"})
	begin()
	on("X", "enter", machine.blackboard.set_value.bind("go", true))
	machine.change_state("X")
	check_journal("-A +X +Y -Y -X +B")


func test_an_any_state_transition_rests_at_its_target():
	build("Alive Dead")
	label(route("", "Dead", "", {guard = "health <= 0"}), "died")
	begin()
	agent.health = 0
	ticks(5)
	check_journal("-Alive !died +Dead")


func test_one_with_no_target_fires_each_time_its_guard_turns_true():
	build("A")
	label(route("A", "", "", {guard = "health < 5"}), "low")
	begin()
	for health in [4, 3, 9, 9, 1, 1]:
		agent.health = health
		note(health)
		ticks(2)
	check_journal("4 !low 3 9 9 1 !low 1")


func test_one_with_no_target_that_has_fired_does_not_hide_the_next():
	build("A B")
	label(route("A", "", "", {guard = "health < 5"}), "low")
	route("A", "B", "", {guard = "health < 2"})
	begin()
	agent.health = 1
	ticks(1)
	check_journal("!low -A +B")


func test_a_guard_must_hold_for_the_whole_delay():
	_with_guard("seen", {seen = false}, 1.0)
	machine.advance(5.0)
	for pair in [[true, 0.75], [false, 0.1], [true, 0.75]]:
		machine.blackboard.set_value("seen", pair[0])
		machine.advance(pair[1])
	check_journal("")
	machine.advance(0.25)
	check_journal("-A +B")


func test_a_polled_guard_must_hold_for_the_whole_delay():
	_with_guard("health < 5", {}, 10 * TICK)
	agent.health = 1
	ticks(8)
	agent.health = 9
	ticks(1)
	agent.health = 1
	ticks(10)
	check_journal("")
	ticks(1)
	check_journal("-A +B", "it was first seen to hold one tick in")


func test_a_delay_starts_again_on_each_entry():
	_with_guard("", {}, 1.0)
	machine.advance(0.75)
	machine.restart_state("A")
	machine.advance(0.75)
	check_journal("-A +A")
	machine.advance(0.25)
	check_journal("-A +B")


func test_a_waiting_delay_does_not_hide_later_transitions():
	_with_guard("", {}, 5.0)
	route("A", "C", "", {delay = 1.0})
	machine.advance(10.0)
	check_journal("-A +C")


func test_a_delayed_event_transition_fires_later_with_its_data():
	_with_guard("", {}, 1.0, "go")
	on("B", "enter", func(): note(state("B").event_data))
	check(machine.send_event("go", 7))
	machine.advance(0.99)
	check_journal("")
	machine.advance(0.01)
	check_journal("-A +B 7")


func test_a_delayed_event_transition_ends_with_its_source():
	_with_guard("", {}, 1.0, "go")
	machine.send_event("go")
	machine.restart_state("A")
	machine.advance(2.0)
	check_journal("-A +A")


func test_a_delayed_event_transition_needs_its_guard_again():
	_with_guard("health > 5", {}, 1.0, "go")
	machine.send_event("go")
	agent.health = 1
	machine.advance(2.0)
	agent.health = 10
	machine.advance(2.0)
	check_journal("")


func _with_guard(guard, values, delay := 0.0, event := ""):
	build("A B C")
	machine.initial_values = values
	route("A", "B", event, {guard = guard, delay = delay})
	begin()
