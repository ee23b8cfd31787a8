extends "res://tests/kit/chart_case.gd"
## A board is for any thread until the main thread uses it.


func test_a_board_from_a_worker_is_read_and_written_by_many_threads_at_once():
	var maker := Thread.new()
	maker.start(_make_board)
	var board: StateBlackboard = maker.wait_to_finish()
	var threads := [Thread.new(), Thread.new(), Thread.new()]
	for index in threads.size():
		threads[index].start(_use.bind(board, "key %d" % index))
	check_equal(threads.map(func(thread): return thread.wait_to_finish()), [5000, 5000, 5000])
	check_equal(board.get_value("key 2"), 4999)
	check_equal(board.get_value("inherited"), true)


func test_once_the_main_thread_has_used_a_board_another_gets_an_error():
	var board := _make_board()
	var thread := Thread.new()
	expect_error("main thread")
	thread.start(board.set_value.bind("one", 2))
	thread.wait_to_finish()
	check_equal(board.get_value("one"), 1)


func _make_board() -> StateBlackboard:
	var board := StateBlackboard.new()
	board.set_value("one", 1)
	board.parent = StateBlackboard.new()
	board.parent.set_value("inherited", true)
	return board


func _use(board, key) -> int:
	var total := 0
	for turn in 5000:
		total += board.get_value("one")
		board.set_value(key, turn)
		board.keys()
	return total
