@tool
extends "editor_case.gd"
## A new name reaches the scripts, guards, animations and connections that had the old one.

const IDLE := """func _enter():
	change_state("Run") # change_state("Run")
	print("Run", 'Running')
	if machine.previous_state == &'Run': send_event("hit.hard")
"""
const CHART := {
	"Idle": {},
	"Idle/ToAir": {"target": "Air", "event": "hit", "guard": "not In('Run')"},
	"Run": {"deferred_events": ["save", "hit"]},
	"Run/ToAir": {"target": "Air", "event": "hitch"},
	"Air": {},
}


## Each row of the dialog as its tick and what it becomes, leaving out the scripts of other tests and of the samples.
func _listed(outside := "") -> Array:
	var found := []
	var text := save() + outside
	for group: TreeItem in rename_dialog().list.get_root().get_children():
		if not group.get_text(0).ends_with(".gd") or group.get_text(0) in text:
			found.append_array(group.get_children().map(func(row): return [row.is_checked(0), row.get_text(2)]))
	return found


func _rename(title: String, text: String) -> void:
	await click(spot(title))
	press_key(KEY_F2)
	await enter(text)


func _add_animation() -> Animation:
	var animation := Animation.new()
	animation.track_set_path(animation.add_track(Animation.TYPE_METHOD), ^"Machine")
	animation.track_insert_key(0, 0.5, {"method": &"change_state", "args": [&"Run"]})
	animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), ^"Machine/Run:process_priority")
	var player := AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("start", animation)
	root.add_child(player)
	player.owner = root
	return animation


func test_a_states_uses_change_with_it_in_one_step() -> void:
	var idle := script(IDLE)
	var agent_text := "extends Node2D\r\nfunc f():\r\n\t$Machine/Run.set_meta(&'a', 1)\r\n"
	var mark := PackedByteArray([0xEF, 0xBB, 0xBF])
	var agent := _fresh_path("gd")
	FileAccess.open(agent, FileAccess.WRITE).store_buffer(mark + agent_text.to_utf8_buffer())
	await open(build(CHART.merged({"Idle": {"script": idle}, "..": {"script": load(agent)}}, true)))
	var animation := _add_animation()
	root.connect(&"draw", machine.change_state.bind("Run"), CONNECT_PERSIST)
	var read := func():
		return [save(), FileAccess.get_file_as_bytes(agent), FileAccess.get_file_as_string(idle.resource_path)]
	var before: Array = read.call()
	await _rename("Run", "Let's go")
	var expected := [
		[true, 'change_state("Let\'s go")'],
		[true, "not In('Let\\'s go')"],
		[true, 'change_state(&"Let\\\'s go")'],
		[true, "Machine/Let's go:process_priority"],
		[true, "$\"Machine/Let's go\".set_meta(&'a', 1)"],
		[true, 'change_state("Let\'s go") # change_state("Run")'],
		[false, "print(\"Let's go\", 'Running')"],
		[true, "if machine.previous_state == &'Let\\'s go': send_event(\"hit.hard\")"],
	]
	check_equal(_listed(), expected)
	await confirm_rename()
	check_equal(animation.method_track_get_params(0, 0), [&"Let's go"])
	check_equal(arrows(), ["Idle -> Air: hit [not In('Let\\'s go')]", "Let's go -> Air: hitch", "Idle ~> Let's go"])
	check('print("Run"' in idle.source_code)
	var after: Array = read.call()
	check_equal(after[1], mark + agent_text.replace("Machine/Run", '"Machine/Let\'s go"').to_utf8_buffer())
	check_equal(history().get_history_count(), 1)
	undo()
	check_equal(read.call(), before)
	redo()
	check_equal(read.call(), after)
	await close()


func test_a_name_that_means_a_namesake_is_left_alone() -> void:
	var code := 'func _enter():\n\tchange_state("Rest")'
	var scripts := [script(code), script(code), script(code)]
	var parts := {"A": {}, "A/Rest": {}, "B": {}, "B/Rest": {}}
	for use in [["A/Own", 0], ["B/Own", 1], ["A/Shared", 2], ["B/Shared", 2]]:
		parts[use[0]] = {"script": scripts[use[1]]}
	await open(build(parts))
	view.renamer.rename_state(machine.get_node("A/Rest"), "Nap")
	check_equal(_listed(), [[true, 'change_state("Nap")'], [false, 'change_state("Nap")']])
	await confirm_rename()
	check_equal(scripts.map(func(it): return "Nap" in it.source_code), [true, false, false])
	await close()


func test_another_scenes_script_is_listed_unticked_if_it_may_mean_this_machine() -> void:
	var other := script('func f(enemy):\n\tchange_state("Run")\n\tenemy.change_state("Run")').resource_path
	EditorInterface.get_resource_filesystem().scan()
	await until(func(): return EditorInterface.get_resource_filesystem().get_file_type(other) != "", "it is found")
	await open(build({"Run": {}}))
	await _rename("Run", "Walk")
	check_equal(_listed(other), [[false, 'enemy.change_state("Walk")']])
	await confirm_rename()
	check(machine.has_node("Walk") and not "Walk" in FileAccess.get_file_as_string(other))
	await close()


func test_an_event_is_renamed_in_an_open_script_with_unsaved_lines() -> void:
	var idle := script(IDLE)
	await open(build(CHART.merged({"Idle": {"script": idle}}, true)))
	EditorInterface.edit_script(idle)
	await process_frames(2)
	var code: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	code.insert_line_at(1, "# Unsaved")
	await select(machine)
	await choose(view.to_view(view.picture.arrows[0].rect).get_center(), "Rename Event Everywhere")
	await enter("hurt")
	await confirm_rename()
	var events := func(): return [machine.get_node("Idle/ToAir").event, machine.get_node("Run/ToAir").event]
	check_equal(events.call(), [&"hurt", &"hitch"])
	check_equal(machine.get_node("Run").deferred_events, PackedStringArray(["save", "hurt"]))
	check("# Unsaved" in code.text and '"hurt.hard"' in code.text)
	check_equal(FileAccess.get_file_as_string(idle.resource_path), code.text)
	code.insert_line_at(1, "# Later")
	undo()
	check_equal(events.call(), [&"hit", &"hitch"])
	check("# Later" in code.text and '"hit.hard"' in code.text)
	await close()


func test_cancelling_changes_nothing_and_a_rename_in_the_scene_dock_is_followed_up() -> void:
	await open(build(CHART))
	await _rename("Run", "Walk")
	rename_dialog().get_cancel_button().pressed.emit()
	await process_frames(3)
	check_equal([machine.has_node("Run"), history().get_history_count(), rename_dialog()], [true, 0, null])
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Rename Node")
	manager.add_do_property(machine.get_node("Run"), &"name", "Walk")
	manager.commit_action()
	await process_frames(3)
	check_equal(_listed(), [[true, "not In('Walk')"]])
	await confirm_rename()
	check_equal([machine.has_node("Walk"), machine.get_node("Idle/ToAir").guard], [true, "not In('Walk')"])
	await close()


func test_states_and_events_are_offered_inside_the_quotes() -> void:
	var idle := script("func _enter():\n\tpass\n")
	await open(build(CHART.merged({"Idle": {"script": idle}}, true)))
	EditorInterface.edit_script(idle)
	await process_frames(2)
	var code: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	var cases := {
		'change_state("': ['"Air"', '"Idle"', '"Run"'],
		'machine.send_event_after(1.0, "hi': ['"hit"', '"hitch"'],
		'print("': [],
	}
	for typed: String in cases:
		code.cancel_code_completion()
		code.set_line(2, '\t%s")' % typed)
		code.set_caret_line(2)
		code.set_caret_column(typed.length() + 1)
		code.request_code_completion(true)
		var options := code.get_code_completion_options().map(func(option): return option.display_text)
		options.sort()
		check_equal(options, cases[typed], typed)
	code.set_line(2, "\tpass")
	code.tag_saved_version()
	await close()
