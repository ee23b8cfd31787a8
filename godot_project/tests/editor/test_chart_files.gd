@tool
extends "editor_case.gd"
## Converting a chart file to nodes, and exporting a chart.

const DOCS := "res://tests/docs/chart_files/"
const PLAYER := "res://tests/editor/plays_charts.gd"


func _press(text: String) -> void:
	var buttons := EditorInterface.get_inspector().find_children("*", "Button", true, false)
	var button: Button = buttons.filter(func(it): return it.text == text and it.is_visible_in_tree()).front()
	button.pressed.emit()
	await process_frames(3)


func _dialog(title: String) -> Window:
	var windows := get_tree().root.find_children("*", "AcceptDialog", true, false)
	var shown := windows.filter(func(it): return it.title == title and it.visible)
	return shown[0] if shown else null


## The text of a dialog, which is then closed.
func _message(title: String) -> String:
	var dialog := _dialog(title)
	if not check(dialog != null, title):
		return ""
	dialog.hide()
	return dialog.find_children("*", "RichTextLabel", true, false)[0].get_parsed_text()


func _paths() -> Array:
	return machine.find_children("*").map(func(node): return str(machine.get_path_to(node)))


func _copy(path: String) -> String:
	return write(path.get_extension(), FileAccess.get_file_as_string(path))


func _check_undo_and_redo(before) -> void:
	var after := save()
	undo()
	check_equal(save(), before)
	redo()
	check_equal(save(), after)


func test_converting_is_one_step_that_can_be_undone_and_done_again() -> void:
	await open(build({".": {"chart_file": _copy(DOCS + "quiz.json"), "initial_values": {"best": 3}}}))
	var before := save()
	await _press("Convert to Nodes")
	var expected := "Asking Asking/ToRight Asking/ToOver Asking/ToOver2 Right Right/ToAsking Over Actions"
	check_equal(" ".join(_paths()), expected)
	check_equal([machine.chart_file, machine.initial_values], ["", {"best": 3, "score": 0}])
	check_equal([machine.validate(), _dialog("Chart Converted")], [PackedStringArray(), null])
	check_equal(history().get_history_count(), 1)
	_check_undo_and_redo(before)
	await close()


func test_nodes_that_are_there_keep_their_scripts_and_find_their_places() -> void:
	var states := {"Out": {"states": {"v1.0": {}, "Inner": {"on_enter": "hello"}}}, "Last": {}}
	var file := write("json", JSON.stringify({"version": 1, "states": states}, "", false))
	var own := script("func _enter():\n\tpass")
	var parts := {".": {"chart_file": file}, "Last": {}, "Inner": {"script": own}, "Inner/ToLast": {"target": "Last"}}
	await open(build(parts))
	var before := save()
	await _press("Convert to Nodes")
	check_equal(_paths(), ["Out", "Out/v1_0", "Out/Inner", "Out/Inner/ToLast", "Last", "Actions"])
	check_equal(machine.get_node("Out/Inner").get_script(), own)
	var message := _message("Chart Converted")
	for part in ['"v1.0" is now called "v1_0"', '"Inner" is now at "Out/Inner"', "after its script's _enter"]:
		check(part in message, message)
	_check_undo_and_redo(before)
	await close()


func test_a_file_with_a_problem_is_neither_converted_nor_exported() -> void:
	var file := write("json", '{"version": 1, "states": {"A": {"transitions": {"target": "[b]B"}}}}')
	await open(build({".": {"chart_file": file}}))
	await _press("Convert to Nodes")
	check('no state "[b]B"' in _message("Chart Not Converted"))
	await _press("Export Chart...")
	check('no state "[b]B"' in _message("Chart Not Exported"))
	check_equal([_paths(), machine.chart_file, history().get_history_count()], [[], file, 0])
	await close()


## The editor runs no machine, so a game plays each scene before and after.
func test_the_nodes_do_what_the_file_did() -> void:
	var scenes := []
	for file in ["quiz.json", "door.scxml", "chest.json", "../../editor/busy_chart.json"]:
		var chart := _copy((DOCS + file).simplify_path())
		scenes.append(build({".": {"chart_file": chart}}))
		await open(build({".": {"chart_file": chart}}))
		await _press("Convert to Nodes")
		if _dialog("Chart Converted"):
			check_equal(_message("Chart Converted").count("whole name"), 1, file)
		check_equal(machine.chart_file, "")
		save()
		scenes.append(root.scene_file_path)
	await close()
	var output := []
	var project := ProjectSettings.globalize_path("res://")
	OS.execute(OS.get_executable_path(), ["--headless", "--path", project, "-s", PLAYER, "--"] + scenes, output, true)
	var stories := Array(output[0].split("\n")).filter(func(line): return line.begins_with("story"))
	check(not "ERROR" in output[0] and stories.size() == scenes.size(), output[0])
	for index in range(0, stories.size(), 2):
		check(stories[index].length() > 150, stories[index])
		check_equal(stories[index + 1], stories[index])


func test_exporting_writes_the_file_and_lists_what_it_lacks() -> void:
	await open(build({"A": {"deferred_events": ["rest"]}, "A/ToB": {"target": "B", "event": "go"}, "B": {}}))
	for format in ["json", "scxml"]:
		await _press("Export Chart...")
		var dialog := _dialog("Export Chart")
		dialog.hide()
		dialog.file_selected.emit(FOLDER + "exported." + format)
		await process_frames(2)
		check_equal(
			FileAccess.get_file_as_string(FOLDER + "exported." + format), machine.export_chart_text(format).text
		)
		check_equal(_dialog("Chart Exported") != null, format == "scxml")
	check('"A" defers "rest"' in _message("Chart Exported"))
	await close()
