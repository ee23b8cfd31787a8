extends "res://tests/files/chart_case.gd"
## Finding, sharing and refusing chart files.

const MIB := 1 << 20


func test_any_kind_of_path_works() -> void:
	var packed := "res://tests/docs/chart_files/door.scxml"
	var saved := "user://door_%d.SCXML" % OS.get_process_id()
	overwrite(saved, FileAccess.get_file_as_bytes(packed))
	var id := ResourceUID.create_id()
	ResourceUID.add_id(id, packed)
	for path in [packed, saved, ProjectSettings.globalize_path(saved), ResourceUID.id_to_text(id)]:
		check_equal(run(path).current_state, &"Shut", path)
	ResourceUID.remove_id(id)
	DirAccess.remove_absolute(saved)


func test_a_changed_file_is_read_again_however_soon_it_changes() -> void:
	var path := json({"states": {"S": {}}})
	var first := run(path)
	for index in 20:
		overwrite(path, '{"version": 1, "states": {"S%02d": {}}}' % index)
		if index % 10 == 0:
			OS.delay_msec(30)
		check_equal(run(path).current_state, StringName("S%02d" % index))
	check_equal(first.current_state, &"S")


func test_a_file_that_appears_later_is_found() -> void:
	var path := write("", "json").replace("chart_", "later_")
	check_problem(prepare(path).validate(), [path, "not found"])
	overwrite(path, '{"version": 1, "states": {"Here": {}}}')
	check_equal(run(path).current_state, &"Here")


func test_machines_share_one_parse_of_a_file() -> void:
	# A parse makes its own copy of this string in the engine's memory, which only a debug build counts.
	var path := json({"states": {"A": {"transitions": {"event": "e", "guard": "'%s' == ''" % "x".repeat(MIB)}}}})
	var first := run(path)
	var before := OS.get_static_memory_usage()
	var machines := range(20).map(func(_index): return run(path))
	check(OS.get_static_memory_usage() - before < MIB)
	check(machines.all(func(machine): return machine.current_state == first.current_state))


func test_machines_share_no_values() -> void:
	var path := json({"data": {"bag": [], "count": 1}, "states": {"A": {}}})
	var board := run(path).blackboard
	board.get_value("bag").append("key")
	check_equal(run(path).blackboard.get_value("bag"), [])
	check_equal(typeof(board.get_value("count")), TYPE_INT)


func test_a_state_node_gives_a_files_state_its_signals() -> void:
	var machine := prepare(scxml('<state id="Outer"><state id="Inner"/></state>'))
	var state := State.new()
	state.name = "Inner"
	state.entered.connect(actions.append.bind("entered"))
	machine.add_child(state)
	machine.start()
	check_equal([actions, machine.get_state("Inner")], [["entered"], state])


func test_every_problem_is_reported_at_once_and_nothing_starts() -> void:
	var path := scxml(
		"""<state id="a"><onentry><send target="#_parent" event="entered"/></onentry>
			<transition event="e" target="bb"/>
			<transition event="e" cond="1 +" target="b"/>
			<transition event="e" target="a b"/>
			<invoke/>
		</state><state id="b"/>
		<state id="b"/>"""
	)
	var machine := prepare(path)
	var expected := [
		[":2:", 'no state "bb"'], [":3:", "`1 +`"], [":4:", "can't both"], [":5:", "<invoke>"], [":7:", "duplicate id"]
	]
	for parts in expected:
		check_problem(machine.validate(), [path + parts[0], parts[1]])
	expect_error(expected.map(func(parts): return path + parts[0]))
	machine.start()
	check_equal([machine.is_running(), machine.current_state, actions], [false, &"", []])


func test_a_file_that_is_no_chart_gets_one_problem() -> void:
	var causes := {
		write("{", "json"): ":1: the file is not valid JSON",
		write("<scxml>", "scxml"): ":1: the file is not valid XML",
		write("", "scxml"): "the file is empty",
		write("<scxml/>", "scxml"): "no states",
		write("{}", "txt"): "ends in .scxml or .json",
		"res://no/such.json": "not found",
		"uid://nosuchfile": "not found",
	}
	for path in causes:
		var problems := prepare(path).validate()
		check_problem(problems, [path, causes[path]])
		check_equal(problems.size(), 1, str(problems))


func test_a_file_may_be_as_large_as_the_limit() -> void:
	var chart := '{"version": 1, "states": {"A": {}}}'
	check_equal(run(write(chart.rpad(8 * MIB), "json")).current_state, &"A")
	expect_error("8 MiB")
	check(not run(write(chart.rpad(8 * MIB + 1), "json")).is_running())


func test_a_file_may_have_as_many_states_and_levels_as_the_limits() -> void:
	check(run(scxml("<state/>".repeat(10_000))).is_running())
	check_equal(run(scxml("<state>".repeat(64) + "</state>".repeat(64))).current_state, &"state#64")
	expect_error("10000 states")
	check(not run(scxml("<state/>".repeat(10_001))).is_running())
	for levels in [65, 100_000]:
		var path := scxml("<state>".repeat(levels) + "</state>".repeat(levels))
		expect_error([path, "64 levels"])
		check(not run(path).is_running())


func test_a_file_saved_on_windows_reads_the_same() -> void:
	var text := '{\r\n"version": 1,\r\n"data": {"a": [1,\r\n2]},\r\n"states": {"Café": {}}\r\n}\r\n'
	var marked := PackedByteArray([0xEF, 0xBB, 0xBF]) + text.to_utf8_buffer()
	for bytes in [marked, PackedByteArray([0xFF, 0xFE]) + text.to_utf16_buffer()]:
		var machine := run(write(bytes, "json"))
		check_equal([machine.current_state, machine.blackboard.get_value("a")], [&"Café", [1, 2]])
