extends "res://tests/saves/busy_case.gd"
## A bad save gets an error, and leaves the machine exactly as it was.


func test_something_that_is_no_save():
	busy_save()
	for foreign in [{}, {level = 3, version = 1}, {1: 2}, machine.blackboard.save_values()]:
		_check_refused(foreign)
	check_busy_future()


func test_a_newer_save():
	var saved := busy_save()
	saved.version += 1
	_check_refused(saved, ["newer"])
	check_busy_future()


func test_the_save_of_an_unrelated_machine():
	run("Open Shut")
	var foreign := machine.save_state()
	busy_save()
	_check_refused(foreign)
	check_busy_future()


func test_a_save_with_any_part_missing_or_of_the_wrong_type():
	var saved := busy_save()
	for key in saved:
		var damaged := saved.duplicate(true)
		damaged[key] = Color.RED
		_check_refused(damaged)
		damaged.erase(key)
		_check_refused(damaged)
	check_busy_future()


func test_a_save_that_holds_an_object():
	run("A")
	machine.blackboard.set_value("gold", ["placeholder"])
	var saved := machine.save_state()
	saved.values[0][0] = RefCounted.new()
	_check_refused(saved)


func test_a_save_that_is_cut_short():
	var saved := busy_save()
	for length in range(0, saved.data.length(), 97):
		_check_refused(saved.merged({data = saved.data.left(length)}, true))
	_check_refused(saved.merged({values = saved.values.slice(0, -1)}, true))
	check_busy_future()


func test_a_save_that_is_nested_without_end():
	var saved := busy_save()
	_check_refused(saved.merged({data = "[".repeat(1 << 20)}, true))
	var deep := []
	for i in 200:
		deep = [deep]
	saved.values[0] = deep
	_check_refused(saved)


func test_a_bad_save_before_the_start_leaves_it_to_start_as_usual():
	build("A")
	expect_error("Machine")
	check(machine.load_state({}) != OK)
	add_child(agent)
	check_journal("+A")


func test_a_bad_blackboard_save():
	var board := StateBlackboard.new()
	board.set_value("gold", 7, 5.0)
	var saved := board.save_values()
	var bad := [{}, busy_save(), saved.merged({version = saved.version + 1}, true)]
	for key in saved:
		bad.append(saved.merged({key: Color.RED}, true))
	for each in bad:
		expect_error("StateBlackboard")
		check(board.load_values(each) != OK)
		check_equal(board.save_values(), saved)


func _check_refused(bad, parts := []):
	var before := var_to_str(machine.save_state())
	show_hooks(["load", "resume"])
	expect_machine_error(parts)
	check(machine.load_state(bad, true) != OK)
	check_equal(var_to_str(machine.save_state()), before)
	check_journal("")
