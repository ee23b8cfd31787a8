extends "res://tests/kit/chart_case.gd"
## A board's keys: as properties, and as they come and go in numbers.


func test_a_key_is_a_property():
	build("A B")
	machine.initial_values = {speed = 2}
	route("A", "B", "", {guard = "speed > 3"})
	begin().blackboard.value_changed.connect(func(key, value): note("%s=%s" % [key, value]))
	machine.blackboard.speed += 2
	machine.blackboard.place = Vector2.ZERO
	machine.blackboard.place.x = 1
	check_journal("speed=4 -A +B place=(0.0, 0.0) place=(1.0, 0.0)")
	check_equal(machine.blackboard.get_value("speed"), 4)


func test_a_property_is_read_as_a_guard_reads_it():
	var board := StateBlackboard.new()
	board.parent = StateBlackboard.new()
	board.parent.alarm = true
	board.seen = 1
	board.erase_value("seen")
	check_equal([board.alarm, board.seen, "seen" in board, "never" in board], [true, null, true, false])


func test_a_key_hides_none_of_the_boards_own_members():
	var board := StateBlackboard.new()
	for key in ["parent", "keys", "value_changed", "script"]:
		board.set_value(key, 1)
	board.set("metadata/note", 2)
	var untyped = board
	check_equal([untyped.parent, untyped.script, board.get_meta("note")], [null, null, 2])
	check(untyped.keys is Callable and untyped.value_changed is Signal)
	check_equal(board.keys().size(), 4)


func test_values_of_every_type_come_back_as_they_went_in():
	var board := StateBlackboard.new()
	for value in [null, true, false, -1, 1 << 62, -0.5, INF, "a", &"a", Vector3.ONE, [1], RefCounted.new(), self]:
		board.set_value(&"key", value)
		check_equal([board.get_value(&"key"), board.get_value(&"key", 5), board.key], [value, value, value])


func test_a_board_agrees_with_a_dictionary_under_random_changes():
	var random := RandomNumberGenerator.new()
	random.seed = 3
	for size in [6, 12, 300]:
		run("A")
		var board := machine.blackboard
		var ends := {}
		for now in 1500:
			var key := StringName("key%d" % (random.randi() % size))
			var lifetime: int = [0, 0, 1, 5, 40, -1, -1][random.randi() % 7]
			if lifetime < 0:
				check_equal(board.erase_value(key), ends.erase(key))
			else:
				ends[key] = now + lifetime if lifetime else -1
				board.set_value(key, ends[key], lifetime)
			machine.advance(1.0)
			ends.keys().filter(func(known): return ends[known] == now + 1).map(func(known): ends.erase(known))
			var is_same_board: bool = Array(board.keys()) == ends.keys() and board.has_value(key) == ends.has(key)
			if not check(is_same_board and ends.keys().all(func(it): return board.get_value(it) == ends[it])):
				return
