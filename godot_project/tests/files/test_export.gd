extends "res://tests/files/chart_case.gd"
## Writing machines as files. `test_equivalence.gd` reads random ones back.


func _nodes() -> StateMachine:
	var machine := prepare("", {"hp": 3, "rate": 2.0, "bag": {"keys": ['a\n"', -1.5, null]}})
	for state_name in ["Zzz", "Alert"]:
		var state := State.new()
		state.name = state_name
		machine.add_child(state)
	machine.add_transition("Zzz", "Alert", "noise").guard = "event_data > rate and not hp <= 0"
	machine.add_transition("Alert", "Zzz").delay = 0.25
	return machine


func test_a_machine_of_nodes_runs_from_either_file() -> void:
	var original := _nodes()
	for format in ["json", "scxml"]:
		var path := write("", format)
		check_equal(original.export_chart_file(path), OK)
		check_equal(FileAccess.get_file_as_string(path), original.export_chart_text(format).text)
		var copy := run(path)
		check_equal(copy.validate(), PackedStringArray())
		for key in original.initial_values:
			check_equal(copy.blackboard.get_value(key), original.initial_values[key])
		check_equal([copy.send_event("noise", 2), copy.send_event("noise", 3)], [false, true])
		copy.advance(0.25)
		check_equal([copy.previous_state, copy.current_state], [&"Alert", &"Zzz"])


func test_what_godot_sorts_still_starts_in_the_same_state() -> void:
	var sorted := JSON.stringify(JSON.parse_string(_nodes().export_chart_text("json").text))
	check(sorted.find('"Alert":') < sorted.find('"Zzz":'))
	check_equal(run(write(sorted, "json")).current_state, &"Zzz")


func test_code_and_values_that_stay_behind_are_listed() -> void:
	var machine := _nodes()
	var script := GDScript.new()
	script.source_code = "extends State"
	script.reload()
	machine.get_node("Zzz").set_script(script)
	machine.get_node("Alert").entered.connect(_listen)
	machine.add_transition("Zzz", "Alert", "poke", func(): return false).taken.connect(_listen.unbind(1))
	machine.initial_values["home"] = Vector2.ONE
	var result := machine.export_chart_text("JSON")
	for parts in [["scripts of", "Zzz"], ["signals", "Alert"], ["transitions from"], ["poke", "in code"], ['"home"']]:
		check_problem(result.losses, parts)
	check_equal(result.losses.size(), 5)
	check(not run(write(result.text, "json")).send_event("poke"), "it never fires without its guard")
	expect_warning(["does not hold", '"home"'])
	check_equal(machine.export_chart_file(write("", "mmd")), OK)


func test_an_expression_that_may_change_its_meaning_is_listed() -> void:
	var machine := _nodes()
	machine.add_transition("Alert", "Zzz", "e").guard = "hp / 2 > 0 and Vector2(hp, 0).x > 0"
	check_equal(machine.export_chart_text("json").losses, PackedStringArray())
	for part in ["`hp / 2`", "`Vector2(hp, 0)`"]:
		check_problem(machine.export_chart_text("scxml").losses, [part, "ECMAScript"])


func test_nothing_is_written_for_a_bad_chart_format_or_path() -> void:
	var machine := _nodes()
	expect_error(['no format "txt"', "json, scxml or mmd"])
	check_equal(machine.export_chart_file(write("", "txt")), ERR_INVALID_DATA)
	expect_error(["nowhere", "can't be opened"])
	check(machine.export_chart_file("user://nowhere/at/all.json") != OK)
	machine.add_transition("Alert", "Zzz", "e").guard = "hp >"
	check_equal(machine.export_chart_text("mermaid").text, "")
	check_problem(machine.export_chart_text("mermaid").problems, ["`hp >`"])
	var path := write("precious", "json")
	expect_error(["was not written", "`hp >`"])
	check_equal([machine.export_chart_file(path), FileAccess.get_file_as_string(path)], [ERR_INVALID_DATA, "precious"])


func _listen() -> void:
	pass


func test_a_chart_from_rust_runs_from_its_file_without_its_code() -> void:
	var robot := Robot.new()
	add_child(robot)
	var original := prepare("", {}, robot)
	Robot.attach_chart(original)
	var result := original.export_chart_text("json")
	check_problem(result.losses, ["Rust states", "rust_type"])
	var copy := run(write(result.text, "json"))
	copy.send_event("reach", 2)
	check_equal(Array(copy.get_active_leaves()), [&"Boot", &"Reaching"])
	copy.send_event("switch.off")
	check_equal(copy.current_state, &"Off")
