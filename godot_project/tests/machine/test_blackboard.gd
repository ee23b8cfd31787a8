extends "res://tests/kit/chart_case.gd"
## StateBlackboard, alone, owned and shared.


func test_values():
	var board := StateBlackboard.new()
	check_equal([board.get_value("a"), board.get_value("a", 5), board.has_value("a")], [null, 5, false])
	board.set_value("a", 1)
	board.set_value(&"b", null)
	check_equal([board.get_value(&"a", 5), board.get_value("b", 5), board.has_value("b")], [1, null, true])
	check_equal(board.keys(), [&"a", &"b"])
	board.erase_value("a")
	board.erase_value("never")
	check_equal(board.keys(), [&"b"])


func test_value_changed_is_for_changes():
	var board := StateBlackboard.new()
	board.value_changed.connect(func(key, value): note("%s=%s" % [key, value]))
	for value in [1, 1, 2]:
		board.set_value("a", value)
	board.erase_value("a")
	board.erase_value("a")
	check_journal("a=1 a=2 a=<null>")


func test_a_handler_of_value_changed_may_use_the_board():
	var board := StateBlackboard.new()
	var copy := func(_key, _value): board.set_value("b", board.get_value("a") * 2)
	board.value_changed.connect(copy)
	board.set_value("a", 2)
	board.value_changed.disconnect(copy)
	check_equal(board.get_value("b"), 4)


func test_a_parent_answers_for_missing_keys_and_is_never_written():
	var boards := [StateBlackboard.new(), StateBlackboard.new(), StateBlackboard.new()]
	boards[0].parent = boards[1]
	boards[1].parent = boards[2]
	boards[2].set_value("a", "game")
	check_equal([boards[0].get_value("a"), boards[0].has_value("a")], ["game", true])
	boards[0].set_value("a", "own")
	check_equal([boards[0].get_value("a"), boards[2].get_value("a")], ["own", "game"])
	boards[0].erase_value("a")
	boards[0].erase_value("a")
	check_equal(boards[0].get_value("a"), "game")


func test_a_loop_of_parents_is_refused():
	var child := StateBlackboard.new()
	child.parent = StateBlackboard.new()
	expect_error("parent")
	child.parent.parent = child
	check(child.parent.parent == null)
	check(not child.has_value("missing"))


func test_initial_values_are_deep_copies():
	var values := {bag = [{gold = 1}]}
	var machines := [make("A"), make("A")]
	for each in machines:
		each.initial_values = values
		begin(each)
	machines[0].blackboard.get_value("bag")[0].gold = 2
	check_equal([machines[1].blackboard.get_value("bag"), values.bag], [[{gold = 1}], [{gold = 1}]])


func test_the_agents_ready_can_read_and_set_values_before_the_start():
	build("A")
	machine.initial_values = {ammo = 3, team = "none"}
	check_equal(machine.blackboard.get_value("ammo"), 3)
	machine.blackboard.set_value("team", "red")
	begin()
	check_equal([machine.blackboard.get_value("ammo"), machine.blackboard.get_value("team")], [3, "red"])


func test_a_shared_board_gains_only_the_keys_that_it_lacks():
	var board := StateBlackboard.new()
	board.set_value("alarm", true)
	_guard(board, {alarm = false, ammo = 3})
	check_equal([board.get_value("alarm"), board.get_value("ammo")], [true, 3])


func test_a_change_wakes_every_machine_that_shares_or_inherits_it():
	var board := StateBlackboard.new()
	board.set_value("alarm", false)
	var machines := [_guard(board), _guard(board), _guard(null)]
	machines[2].blackboard.erase_value("alarm")
	machines[2].blackboard.parent = board
	_guard(board).get_parent().free()
	board.set_value("alarm", true)
	check_equal(machines.map(func(each): return each.current_state), [&"Alert", &"Alert", &"Alert"])


func test_a_new_board_or_parent_is_noticed():
	var board := StateBlackboard.new()
	board.set_value("alarm", true)
	var machines := [_guard(null), _guard(StateBlackboard.new())]
	machines[0].blackboard = board
	var quiet := StateBlackboard.new()
	quiet.set_value("alarm", false)
	machines[1].blackboard.parent = quiet
	machines[1].blackboard.erase_value("alarm")
	machines[1].blackboard.parent = board
	await physics_frames(1)
	check_equal(machines.map(func(each): return each.current_state), [&"Alert", &"Alert"])


func test_an_own_board_ages_on_the_machines_clock():
	run("A")
	machine.auto_advance = false
	machine.blackboard.set_value("seen", true, 2 * TICK)
	machine.blackboard.value_changed.connect(func(key, value): note("%s=%s" % [key, value]))
	await physics_frames(4)
	ticks(1)
	check(machine.blackboard.has_value("seen"))
	ticks(1)
	check(not machine.blackboard.has_value("seen"))
	check_journal("seen=<null>")


func test_setting_again_replaces_the_lifetime():
	run("A")
	var board := machine.blackboard
	for key in ["longer", "for ever"]:
		board.set_value(key, 1, 1.0)
	board.set_value("longer", 1, 3.0)
	board.set_value("for ever", 1)
	machine.advance(2.0)
	check_equal(board.keys().size(), 2)
	machine.advance(1.0)
	check_equal(board.keys(), [&"for ever"])


func test_expiry_wakes_a_sleeping_machine_and_an_expired_key_reads_as_null():
	_guard(null)
	route("Alert", "Calm", "", {guard = "not alarm"})
	await physics_frames(1)
	machine.blackboard.set_value("alarm", true, 3 * TICK)
	await physics_frames(2)
	check_journal("-Calm +Alert")
	await physics_frames(1)
	check_journal("-Alert +Calm")


func test_a_shared_board_ages_on_physics_time_however_many_use_it():
	for users in [0, 1, 3]:
		var board := StateBlackboard.new()
		for i in users:
			_guard(board).time_scale = 5.0
		await physics_frames(1)
		board.set_value("seen", true, 6 * TICK)
		if users > 0:
			machine.advance(9.0)
		await physics_frames(5)
		check(board.has_value("seen"), "%d users" % users)
		await physics_frames(1)
		check(not board.has_value("seen"), "%d users" % users)


func test_an_own_board_can_be_given_to_other_machines():
	var first := _guard(null)
	var second := _guard(first.blackboard)
	first.blackboard.set_value("alarm", true)
	check_equal([first.current_state, second.current_state], [&"Alert", &"Alert"])
	first.get_parent().free()
	check_equal(second.blackboard.get_value("alarm"), true)


func test_a_board_outlives_its_machine():
	run("A")
	var board := machine.blackboard
	board.set_value("a", 1, 5.0)
	agent.free()
	board.set_value("b", 2, 5.0)
	check_equal([board.get_value("a"), board.get_value("b")], [1, 2])


func _guard(board, values := {alarm = false}) -> StateMachine:
	build("Calm Alert")
	machine.initial_values = values
	if board:
		machine.blackboard = board
	route("Calm", "Alert", "", {guard = "alarm"})
	return begin()
