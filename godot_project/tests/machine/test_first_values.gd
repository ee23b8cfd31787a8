extends "res://tests/kit/chart_case.gd"
## Every start begins with `initial_values`, and what was set before the first start or in `_setup`.


func test_values_from_before_the_first_start_and_from_setup_are_there_at_every_start():
	build("A", FullProbe)
	machine.initial_values = {health = 10, gold = 0}
	var board := machine.blackboard
	board.set_value("health", 50)
	on("A", "setup", board.set_value.bind("home", Vector2.ONE))
	begin()
	for attempt in 2:
		check_equal(["health", "gold", "home"].map(board.get_value), [50, 0, Vector2.ONE])
		check(not board.has_value("found"))
		for key in ["health", "gold", "found"]:
			board.set_value(key, 1)
		board.erase_value("home")
		machine.start()


func test_a_value_from_between_two_runs_is_wiped():
	build("A")
	machine.initial_values = {health = 10}
	begin().stop()
	machine.blackboard.set_value("health", -1)
	machine.start()
	check_equal(machine.blackboard.get_value("health"), 10)


func test_such_a_value_has_its_whole_lifetime_at_each_start():
	build("A")
	machine.blackboard.set_value("shield", true, 1.0)
	begin().advance(2.0)
	check(not machine.blackboard.has_value("shield"))
	machine.start()
	machine.advance(0.9)
	check(machine.blackboard.has_value("shield"))
	machine.advance(0.1)
	check(not machine.blackboard.has_value("shield"))


func test_the_setup_of_a_state_that_is_added_later_counts_too():
	run("A")
	machine.add_child(new_state("Late", FullProbe))
	on("Late", "setup", machine.blackboard.set_value.bind("late", 1))
	machine.change_state("Late")
	machine.start()
	check_equal(machine.blackboard.get_value("late"), 1)
