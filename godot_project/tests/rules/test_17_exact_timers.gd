extends "res://tests/kit/chart_case.gd"
## Rule 17: timers are exact.


func test_half_a_second_is_tick_30():
	build("A B")
	route("A", "B", "", {delay = 0.5})
	await physics_frames(1)
	begin()
	await physics_frames(29)
	check_journal("")
	await physics_frames(1)
	check_journal("-A +B")


func test_round_delays_fall_on_their_tick_at_any_rate():
	for rate in [30, 50, 60, 90, 120, 144, 240]:
		for count in [1, 3, 6, 18, 30, 42, 100, 600]:
			build("A B")
			route("A", "B", "", {delay = float(count) / rate})
			begin()
			var taken := 0
			while machine.is_in_state("A") and taken < 1000:
				machine.advance(1.0 / rate)
				taken += 1
			check_equal(taken, count, "at %d Hz" % rate)


func test_a_cycle_never_drifts():
	_cycle(0.11, 0.14)
	ticks(60 * 600 - 1)
	check_equal(journal.count("+A"), 2399)
	ticks(1)
	check_equal(journal.count("+A"), 2400)


func test_one_long_advance_fires_each_timer_in_order_at_its_own_time():
	build("Top(A B C D)")
	route("A", "B", "", {delay = 1.0})
	route("B", "C", "", {delay = 2.0})
	route("C", "D", "late")
	label(route("Top", "", "early"), "early")
	begin()
	machine.send_event_after(3.5, "late")
	machine.send_event_after(1.5, "early")
	for state_name in ["B", "C", "D"]:
		on(state_name, "enter", func(): note(state("Top").time_in_state))
	machine.advance(10.0)
	check_journal("-A +B 1.0 !early -B +C 3.0 -C +D 3.5")
	check_equal(state("D").time_in_state, 6.5)


func test_timers_due_together_fire_in_the_order_they_were_set():
	run("A")
	watch()
	for event in ["c", "a", "b"]:
		machine.send_event_after(1.0, event)
	machine.advance(1.0)
	check_journal("?c ?a ?b")


func test_thousands_of_timers_in_one_advance_are_no_cycle():
	_cycle(0.25, 0.25)
	machine.advance(1000.0)
	check_equal(journal.count("+A"), 2000)


func test_the_size_of_the_steps_makes_no_difference():
	var runs := []
	for step in [0.01, 0.25, 5.0, 10.0]:
		_cycle(0.3, 0.7)
		for i in roundi(10.0 / step):
			machine.advance(step)
		runs.append(" ".join(journal))
	check_equal(runs[0], "-A +B -B +A ".repeat(10).strip_edges())
	check_equal(runs.count(runs[0]), 4)


func test_a_timer_is_still_exact_after_a_year():
	build("Old A B")
	route("A", "B", "", {delay = 0.5})
	begin()
	machine.advance(365.0 * 86400.0)
	machine.change_state("A")
	ticks(29)
	check_leaves("A")
	ticks(1)
	check_leaves("B")


func _cycle(first, second):
	build("A B")
	route("A", "B", "", {delay = first})
	route("B", "A", "", {delay = second})
	begin()
