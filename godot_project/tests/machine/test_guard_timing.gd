extends "res://tests/kit/chart_case.gd"
## When guards are looked at: those that are timers, and those under `guard_check_interval`.


func test_a_guard_that_compares_the_time_sleeps_until_then():
	for guard in ["time_in_state > 0.5", "armed and 0.5 < time_in_state", "time_in_state > wait"]:
		await _begin_with(guard)
		await physics_frames(30)
		check_leaves("A")
		await physics_frames(1)
		check_leaves("B")
		check(StateMachineTools.get_tick_count(machine) <= 4, guard)


func test_a_timed_guard_follows_its_blackboard_values():
	await _begin_with("armed and time_in_state >= wait")
	await physics_frames(5)
	machine.blackboard.set_value("wait", 10 * TICK)
	await physics_frames(4)
	check_leaves("A")
	await physics_frames(1)
	check_leaves("B")


func test_any_other_use_of_the_time_is_polled():
	await _begin_with("time_in_state * 2 > 1 and time_in_state > 0.1")
	await physics_frames(31)
	check_leaves("B")
	check_equal(StateMachineTools.get_tick_count(machine), 31)


func test_timed_guards_fire_on_the_same_ticks_as_under_advance():
	var random := RandomNumberGenerator.new()
	random.seed = 5
	var forms := ["T > X", "T >= X", "T < X", "T <= X", "T > X and T < Y", "T < X or T >= Y", "not T < X", "T > wait"]
	var pairs := []
	for index in 60:
		var pair := [make("A(A1 A2) B"), make("A(A1 A2) B")]
		for ends in [["A1", "A2"], ["A2", "A1"], ["A", "B"], ["B", "A"], ["", "B"], ["A1", ""]]:
			var guard: String = forms[random.randi() % forms.size()].replace("T", "time_in_state")
			guard = guard.replace("X", str(random.randi_range(1, 20) / 40.0)).replace("Y", str(random.randf()))
			var settings := {
				guard = guard, delay = random.randi_range(1, 6) * TICK, cooldown = random.randi() % 2 * 0.3
			}
			for which in pair:
				route(ends[0], ends[1], "", settings, which)
		for which in pair:
			which.initial_values = {wait = 0.3}
		pair[1].auto_advance = false
		pairs.append(pair)
	await physics_frames(1)
	pairs.map(func(pair): pair.map(begin))
	for tick in 120:
		await physics_frames(1)
		for pair in pairs:
			pair[1].advance(TICK)
		var apart := pairs.filter(func(pair): return pair[0].current_state != pair[1].current_state)
		if not check_equal(apart.size(), 0, "at tick %d" % tick):
			return
	check(journal.size() > 500, "they moved")


func test_an_interval_spreads_a_crowds_checks_evenly_and_the_same_way_each_time():
	var first := await _checks_in_each_tick()
	check_equal(first.reduce(func(sum, count): return sum + count), 120, "each is checked twice")
	check(first.min() >= 3 and first.max() <= 7, str(first))
	check_equal(await _checks_in_each_tick(), first)


func test_a_machine_sleeps_between_its_checks():
	await _begin_with("is_hurt()", 0.25)
	await physics_frames(60)
	check(StateMachineTools.get_tick_count(machine) <= 5)
	agent.health = 1
	await physics_frames(15)
	check_leaves("B")


func test_an_interval_counts_under_advance_and_leaves_updates_alone():
	build("A B", FullProbe)
	route("A", "B", "", {guard = "is_hurt()"})
	machine.guard_check_interval = 0.25
	begin()
	agent.asked = 0
	ticks(60)
	check_equal([agent.asked, state("A").deltas.size()], [4, 60])
	machine.guard_check_interval = 0.0
	ticks(3)
	check_equal(agent.asked, 7)


func test_an_interval_delays_neither_the_blackboard_nor_a_timer_nor_a_buffered_event():
	build("A B C D")
	machine.initial_values = {armed = false}
	machine.guard_check_interval = 1e6
	route("", "A", "", {guard = "health < 0"})
	route("A", "B", "", {guard = "armed"})
	route("B", "C", "", {guard = "time_in_state >= 0.1"})
	route("C", "D", "go", {guard = "is_hurt()"})
	begin().blackboard.set_value("armed", true)
	check_leaves("B")
	ticks(6)
	check_leaves("C")
	machine.buffer_event(0.2, "go")
	agent.health = 1
	ticks(1)
	check_leaves("D")


func test_a_bad_interval_is_refused():
	run("A")
	for seconds in [-1.0, NAN, INF]:
		expect_machine_error(["guard_check_interval can't be"])
		machine.guard_check_interval = seconds
	check_equal(machine.guard_check_interval, 0.0)


func _begin_with(guard: String, interval := 0.0) -> void:
	build("A B")
	machine.initial_values = {armed = true, wait = 0.5}
	machine.guard_check_interval = interval
	route("A", "B", "", {guard = guard})
	await physics_frames(1)
	begin()


func _checks_in_each_tick() -> Array:
	var crowd := Node.new()
	for index in 60:
		build("A B")
		machine.guard_check_interval = 12 * TICK
		route("A", "B", "", {guard = "is_hurt()"})
		crowd.add_child(agent)
	await physics_frames(1)
	add_child(crowd)
	var counts := []
	for tick in 24:
		crowd.get_children().map(func(actor): actor.asked = 0)
		await physics_frames(1)
		counts.append(crowd.get_children().reduce(func(sum, actor): return sum + actor.asked, 0))
	crowd.free()
	return counts
