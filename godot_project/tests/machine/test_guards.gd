extends "res://tests/kit/chart_case.gd"
## What a guard's names mean, and what a failing guard does.


func test_a_guard_reads_the_blackboard_the_agent_and_the_built_ins():
	for guard in ["ammo == 3", "health == 10", "not is_hurt()", "event_data.size == 2", "time_in_state == 1.5"]:
		check(_holds(guard), guard)
		check(not _holds("not (%s)" % guard), guard)


func test_in_asks_about_any_state():
	check(_holds('In("A") and In("Top") and not In("B")'))


func test_in_means_the_nearest_match():
	build("P:parallel(L(Off On) R(On Off))")
	label(route("P/L/Off", "", "ask", {guard = 'In("On")'}), "left")
	label(route("P/R/On", "", "ask", {guard = 'In("On") and In("L/Off")'}), "right")
	begin()
	machine.send_event("ask")
	check_journal("!right")


func test_time_in_state_is_the_sources():
	build("P(A B) C")
	route("P", "C", "", {guard = "time_in_state >= 1.0"})
	begin()
	machine.advance(0.5)
	machine.change_state("B")
	machine.advance(0.5)
	check_journal("-A +B -B -P +C")


func test_a_guard_reads_input():
	check(not _holds('Input.is_action_pressed("ui_accept")'))
	Input.action_press("ui_accept")
	check(_holds('Input.is_action_pressed("ui_accept")'))
	Input.action_release("ui_accept")


func test_built_ins_come_before_the_blackboard_and_that_before_the_agent():
	check(_holds("health == 99", {health = 99}))
	check(_holds("time_in_state == 1.5", {time_in_state = 99}))


func test_a_key_set_later_takes_over_from_the_agents_member():
	check(not _holds("health == 99"))
	machine.blackboard.set_value("health", 99)
	check(machine.send_event("go"))


func test_and_and_or_stop_early():
	check(not _holds("target != null and target.alive"))
	check(_holds("target == null or target.alive"))
	check(_holds("true or is_hurt()"))
	check_equal(agent.asked, 0)


func test_a_value_counts_as_it_does_in_an_if():
	check(_holds("ammo"))
	check(not _holds("target"))


func test_a_guard_that_fails_is_false_and_is_reported_once():
	build("A B C")
	var faulty := route("A", "B", "", {guard = "target.alive"})
	faulty.name = "Faulty"
	route("A", "C", "", {guard = "health == 0"})
	expect_error(["Machine", "target.alive"])
	begin()
	await physics_frames(5)
	check_journal("")
	agent.health = 0
	ticks(1)
	check_journal("-A +C")


func test_a_guard_that_failed_can_hold_later():
	build("A B")
	route("A", "B", "", {guard = "target.alive"})
	expect_error("target.alive")
	begin()
	agent.target = {alive = true}
	ticks(1)
	check_journal("-A +B")


func test_an_unknown_name_is_reported_with_the_likely_one():
	expect_error(["helth", "health"])
	check(not _holds("helth > 0"))
	check(not machine.send_event("go"))


func test_a_guard_on_a_freed_object_is_false():
	build("A B")
	route("A", "B", "go", {guard = "target.name == 'Enemy'"})
	begin()
	agent.target = Node.new()
	agent.target.free()
	expect_error("target.name")
	check(not machine.send_event("go"))


func _holds(guard, values := {ammo = 3}) -> bool:
	build("Top(A B)")
	machine.initial_values = values
	route("A", "B", "go", {guard = guard})
	begin()
	machine.advance(1.5)
	return machine.send_event("go", {size = 2})
