extends "res://tests/files/chart_case.gd"
## Other people's charts, which are not part of the project. Each test needs a folder named in the environment.
## Without one it is skipped, except under CI, where it fails unless the variable is "none".


func test_public_scxml_cases() -> void:
	var folder := _named_folder("STATE_MACHINE_SCXML_CASES", "the cases of jbeard4/scxml-test-framework")
	if folder.is_empty():
		return
	var charts := _charts_in(folder)
	check(not charts.is_empty(), "there is no case in " + folder)
	var passed := charts.filter(_passes)
	print("%d of %d SCXML cases passed." % [passed.size(), charts.size()])


func test_charts_saved_by_editors() -> void:
	var folder := _named_folder("STATE_MACHINE_SCXML_EDITORS", "the charts saved by SCXML editors")
	if folder.is_empty():
		return
	var light := run(folder.path_join("qt-trafficlight.scxml"))
	light.advance(1.0)
	check_equal(light.current_state, &"red")
	light.advance(4.0)
	check_equal(light.current_state, &"green")
	light.send_event("smash")
	check(light.is_in_state("broken"))

	var morse := run(folder.path_join("scxmleditor-morse.scxml"))
	morse.send_event("device.press")
	morse.advance(0.3)
	check_equal(morse.current_state, &"sending_dash")

	var drawn := prepare(folder.path_join("vscode-example.scxml"))
	check_problem(drawn.validate(), [":6:", '"expr"'])
	check_problem(drawn.validate(), [":13:", '"maybe"'])
	drawn.start()
	check_equal(drawn.current_state, &"AnotherState")

	var twins := prepare(folder.path_join("qtcreator-parallel.scxml"))
	check_problem(twins.validate(), [":53:", 'duplicate id "succeeded"'])
	allow_messages("qtcreator-parallel.scxml")
	twins.start()
	check(not twins.is_running())


func _named_folder(variable: String, contents: String) -> String:
	var folder := OS.get_environment(variable)
	if folder == "none" or folder.is_empty() and OS.get_environment("CI").is_empty():
		skip("%s names no folder with %s" % [variable, contents])
		return ""
	var exists := not folder.is_empty() and DirAccess.dir_exists_absolute(folder)
	check(exists, 'set %s to the folder with %s, or to "none"' % [variable, contents])
	return folder if exists else ""


func _charts_in(folder: String) -> Array:
	var charts := []
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "scxml" and FileAccess.file_exists(folder.path_join(file.get_basename() + ".json")):
			charts.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		charts.append_array(_charts_in(folder.path_join(inner)))
	return charts


func _passes(path: String) -> bool:
	var script = JSON.parse_string(FileAccess.get_file_as_string(path.get_basename() + ".json"))
	var machine := run(path)
	var passes := _is_in(machine, script.initialConfiguration, path + " at the start")
	for step in script.events:
		if "after" in step:
			machine.advance(step.after / 1000.0)
		machine.send_event(step.event.name, step.event.get("data"))
		passes = passes and _is_in(machine, step.nextConfiguration, "%s after %s" % [path, step.event.name])
	machine.free()
	return passes


func _is_in(machine: StateMachine, expected: Array, moment: String) -> bool:
	expected.sort()
	return check_equal(leaves(machine), expected, moment)
