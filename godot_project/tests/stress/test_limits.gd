extends "res://tests/kit/chart_case.gd"
## Each limit, at it and one past it.


func test_ten_thousand_states():
	_wide(10_000)
	begin()
	check(machine.change_state("S9999"))
	check_leaves("S9999")


func test_one_state_too_many():
	_wide(10_001)
	expect_error(["Machine", "10000"])
	begin()
	check(not machine.is_running())


func test_sixty_four_levels():
	build(_deep(64) + " Out")
	add_child(agent)
	check_equal(journal.size(), 64)
	var saved := machine.save_state()
	machine.change_state("Out")
	check_equal(machine.load_state(saved), OK)
	check_leaves("L63")


func test_one_level_too_many():
	for levels in [65, 500]:
		build(_deep(levels), null)
		expect_error(["Machine", "64"])
		begin()
		check(not machine.is_running())


func test_a_chart_file_of_eight_mebibytes():
	_with_file(8 << 20)
	check_leaves("Only")


func test_a_chart_file_one_byte_too_long():
	expect_error("8 MiB")
	_with_file((8 << 20) + 1)
	check(not machine.is_running())


func test_waiting_requests():
	run("A B", FullProbe)
	var accepted := []
	on("B", "enter", func(): accepted.assign(range(10_001).map(func(i): return machine.send_event("e", i))))
	expect_machine_error(["10000"])
	machine.change_state("B")
	check_equal(accepted.find(false), 10_000)
	check_equal(state("B").events.size(), 10_000)


func test_requests_that_wait_outside_the_tree():
	run("A", FullProbe)
	remove_child(agent)
	expect_error("10000")
	check_equal(range(10_001).map(func(_i): return machine.send_event("e")).find(false), 10_000)
	begin()
	check_equal(state("A").events.size(), 10_000)


func test_delayed_events():
	run("A", FullProbe)
	expect_machine_error(["10000"])
	for i in 10_001:
		machine.send_event_after(1.0, "e")
	machine.advance(1.0)
	check_equal(state("A").events.size(), 10_000)


func test_deferred_events():
	build("A B", FullProbe)
	state("A").deferred_events = ["e"]
	begin()
	expect_machine_error(["10000"])
	for i in 10_001:
		machine.send_event("e")
	machine.change_state("B")
	check_equal(state("B").events.size(), 10_000)


func test_pushed_states():
	run("A B", null)
	for i in 256:
		check(machine.push_state("A" if i % 2 else "B"))
	expect_machine_error(["256"])
	check(not machine.push_state("B"))
	check_leaves("A")
	check_equal(range(257).map(func(_i): return machine.pop_state()).find(false), 256)


func _wide(count):
	build(" ".join(range(count).map(func(i): return "S%d" % i)), null)


func _deep(levels) -> String:
	return "(".join(range(levels).map(func(i): return "L%d" % i)) + ")".repeat(levels - 1)


func _with_file(size):
	var path := OS.get_temp_dir().path_join("limit_%d_%d.scxml" % [OS.get_process_id(), size])
	var text := '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0"><state id="Only"/></scxml>'
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string(text + " ".repeat(size - text.length()))
	file.close()
	build("")
	machine.chart_file = path
	begin()
	DirAccess.remove_absolute(path)
