extends "res://tests/kit/chart_case.gd"
## `listen_in_state` and `wait_in_state` end with their state, and leave nothing behind.


func test_a_signal_is_an_event_until_the_state_exits():
	build("A B C")
	route("", "C", "bell")
	on("A", "enter", state("A").listen_in_state.bind(agent.rang, "bell"))
	begin()
	machine.change_state("B")
	check_equal(agent.rang.get_connections(), [])
	agent.rang.emit()
	machine.change_state("A")
	agent.rang.emit()
	check_journal("-A +B -B +A -A +C")


func test_a_signals_arguments_are_the_data():
	run("A", FullProbe)
	for heard in [agent.rang, agent.struck, agent.moved]:
		state("A").listen_in_state(heard, heard.get_name())
	agent.rang.emit()
	agent.struck.emit(5)
	agent.moved.emit(1, 2)
	check_equal(state("A").events, [["rang", null], ["struck", 5], ["moved", [1, 2]]])


func test_two_states_can_listen_to_one_signal():
	run("P(A B)", FullProbe)
	state("P").listen_in_state(agent.rang, "outer")
	state("A").listen_in_state(agent.rang, "inner")
	agent.rang.emit()
	machine.change_state("B")
	agent.rang.emit()
	check_equal(state("P").events.map(func(heard): return heard[0]), ["outer", "inner", "outer"])


func test_listening_twice_sends_once():
	run("A", FullProbe)
	for i in 2:
		state("A").listen_in_state(agent.rang, "bell")
	agent.rang.emit()
	check_equal(state("A").events.size(), 1)


func test_the_emitter_may_be_freed_first():
	run("A B")
	var bell := Actor.new()
	state("A").listen_in_state(bell.rang, "bell")
	bell.free()
	machine.change_state("B")
	check_journal("-A +B")


func test_no_connection_outlives_a_stop_or_a_free():
	var bell: Actor = keep(Actor.new())
	for ending in [func(): machine.stop(), func(): agent.free(), func(): state("A").free()]:
		run("A B")
		state("A").listen_in_state(bell.rang, "bell")
		check_equal(bell.rang.get_connections().size(), 1)
		ending.call()
		await physics_frames(1)
		check_equal(bell.rang.get_connections(), [])


func test_an_inactive_state_does_not_listen():
	run("A B")
	state("B").listen_in_state(agent.rang, "bell")
	check_equal(agent.rang.get_connections(), [])


func test_a_signal_that_does_not_exist_is_an_error():
	run("A")
	for bad in [Signal(), Signal(agent, "no_such_signal")]:
		expect_machine_error(["signal"])
		state("A").listen_in_state(bad, "bell")


func test_a_wait_is_on_the_machines_clock():
	run("A")
	machine.time_scale = 2.0
	_wait("A", 1.0)
	ticks(29)
	check_journal("")
	ticks(1)
	check_journal("woke")


func test_a_wait_wakes_a_sleeping_machine():
	run("A")
	await physics_frames(3)
	_wait("A", 3 * TICK)
	await physics_frames(2)
	check_journal("")
	await physics_frames(1)
	check_journal("woke")


func test_waits_in_a_row_do_not_drift_and_may_change_state():
	run("A B")
	_count_down()
	machine.advance(10.0)
	check_journal("0.25 0.5 0.75 -A +B")
	check_equal(state("B").time_in_state, 9.25)


func test_waits_overlap():
	run("A")
	_wait("A", 2.0, "long")
	_wait("A", 1.0, "short")
	machine.advance(1.0)
	check_journal("short")
	machine.advance(1.0)
	check_journal("long")


func test_a_wait_never_resumes_after_an_exit_even_if_the_state_is_back():
	run("A B")
	_wait("A", 1.0, "stale")
	machine.restart_state("A")
	_wait("A", 2.0, "fresh")
	_wait("B", 0.5, "inactive")
	machine.advance(5.0)
	check_journal("-A +A fresh")


func test_an_abandoned_wait_lets_go_of_its_coroutine():
	for ending in [func(): machine.change_state("B"), func(): machine.stop(), func(): agent.free()]:
		run("A B")
		var elapsed := state("A").wait_in_state(60.0)
		_await(elapsed)
		var ids := [elapsed.get_object_id(), elapsed.get_connections()[0].callable.get_object_id()]
		check(ids.all(is_instance_id_valid))
		ending.call()
		check(not ids.any(is_instance_id_valid))


func test_a_silent_load_ends_both_and_resume_sets_them_up_again():
	run("A B", FullProbe)
	machine.advance(0.25)
	var saved := machine.save_state()
	state("A").listen_in_state(agent.struck, "old")
	_wait("A", 0.1, "old")
	on("A", "resume", _listen_and_wait)
	machine.load_state(saved)
	check_equal(agent.struck.get_connections(), [])
	agent.rang.emit()
	machine.advance(0.74)
	check_equal(state("A").events, [["bell", null]])
	check_journal("")
	machine.advance(0.01)
	check_journal("woke")


func test_a_wait_set_while_a_change_is_pending_is_just_abandoned():
	run("A B")
	remove_child(agent)
	machine.change_state("B")
	var saved := machine.save_state()
	run("A B")
	machine.loaded.connect(_wait.bind("A", 1.0))
	machine.load_state(saved)
	_wait("A", 1.0)
	machine.advance(2.0)
	check_journal("-A +B")


func _listen_and_wait():
	state("A").listen_in_state(agent.rang, "bell")
	_wait("A", 1.0 - state("A").time_in_state)


func _wait(path, seconds, text = "woke"):
	await state(path).wait_in_state(seconds)
	note(text)


func _await(elapsed: Signal):
	await elapsed


func _count_down():
	for i in 3:
		await state("A").wait_in_state(0.25)
		note(state("A").time_in_state)
	state("A").change_state("B")
