extends "res://tests/kit/chart_case.gd"
## Spans that no clock or tick could hold.


func test_a_delta_past_the_end_of_the_clock_is_refused():
	_run_timed()
	expect_machine_error(["clock"])
	machine.advance(1e18)
	check_leaves("A")
	_check_timer_works()


func test_the_unix_time_twice_is_refused_and_a_restart_or_a_load_is_clean():
	_run_timed()
	var saved := machine.save_state()
	machine.advance(1.8e9)
	expect_machine_error(["clock"])
	machine.advance(1.8e9)
	machine.advance(1.4e9)
	machine.start()
	_check_timer_works()
	machine.advance(1.8e9)
	machine.load_state(saved)
	_check_timer_works()


func test_a_tick_fires_a_limited_number_of_timers():
	allow_seconds(180)
	build("A B", null)
	route("A", "B", "", {delay = 1.0})
	route("B", "A", "", {delay = 1.0})
	begin()
	expect_machine_error(["limit of 1000000"])
	machine.advance(1e7)
	var before := machine.current_state
	machine.advance(1.0)
	check(machine.current_state != before)


func test_time_scale_has_a_limit():
	run("A")
	expect_machine_error(["time_scale", "limit of 1000000"])
	machine.time_scale = 1e12
	check_equal(machine.time_scale, 1.0)


func _run_timed():
	build("A B")
	route("A", "B", "", {delay = 1.0})
	begin()


func _check_timer_works():
	machine.advance(0.5)
	check_leaves("A")
	machine.advance(0.5)
	check_leaves("B")
