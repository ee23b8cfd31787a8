@tool
extends "editor_case.gd"
## The editor leaves scenes alone, and the plugin and the library can come and go.

const EXTENSION := "res://addons/state_machine/state_machine.gdextension"
const PAIR := {"A": {}, "A/ToB": {"target": "B", "event": "go", "guard": "true", "delay": 0.5}, "B": {}}


func test_opening_and_saving_changes_nothing() -> void:
	var path := build(PAIR.merged({".": {"initial_values": {"hp": 3}, "initial_state": "A"}, "B/Inner": {}}))
	var nodes := func(text: String): return text.substr(text.find("[node"))
	var before: String = nodes.call(FileAccess.get_file_as_string(path))
	await open(path)
	for node in machine.find_children("*"):
		await select(node)
	await click(spot("A"))
	check_equal(history().get_history_count(), 0)
	check_equal(nodes.call(save()), before)


func test_no_hook_runs_even_in_a_tool_script() -> void:
	var text := "@tool\nextends State\nvar calls := []\n"
	for hook in ["_setup()", "_enter()", "_exit()", "_update(_d)", "_physics_update(_d)", "_handle_input(_e)"]:
		text += 'func %s:\n\tcalls.append("%s")\n' % [hook, hook]
	await open(build(PAIR.merged({"A": {"script": load(write("gd", text))}}, true)))
	machine.start()
	machine.advance(1.0)
	press_key(KEY_F13)
	await physics_frames(3)
	check(not machine.is_running())
	check_equal(machine.get_node("A").calls, [])


func _count_objects() -> int:
	await process_frames(5)
	return int(Performance.get_monitor(Performance.OBJECT_COUNT))


func test_turning_the_plugin_off_and_on_leaves_nothing_behind() -> void:
	await open(build(PAIR))
	await choose(spot("B"), "Delete")
	var counts := []
	for attempt in 4:
		EditorInterface.set_plugin_enabled(PLUGIN, false)
		counts.append(await _count_objects())
		check_equal(EditorInterface.get_base_control().find_child("StateMachineGraph", true, false), null)
		if attempt == 0:
			undo()
			check(machine.has_node("A/ToB"), "history outlives the plugin")
			redo()
		EditorInterface.set_plugin_enabled(PLUGIN, true)
		await select(machine)
	check(counts[3] <= counts[2], str(counts))
	check_equal(view.picture.boxes.size(), 1)


func test_closing_a_scene_frees_its_nodes_and_clears_the_graph() -> void:
	await open(build(PAIR))
	await click(spot("B"))
	press_key(KEY_F2)
	var ids := machine.find_children("*").map(func(node): return node.get_instance_id())
	await close()
	await process_frames(3)
	check(not ids.any(is_instance_id_valid))
	check(not view.is_visible_in_tree() or view.picture.boxes.is_empty())


func test_reloading_the_library_keeps_the_scene_and_the_graph() -> void:
	await open(build(PAIR.merged({"B": {"script": script('func _enter():\n\tchange_state("A")')}}, true)))
	var before := save()
	check_equal(GDExtensionManager.reload_extension(EXTENSION), GDExtensionManager.LOAD_STATUS_OK)
	await process_frames(3)
	check_equal(save(), before)
	machine.get_node("A/ToB").event = &"leave"
	await process_frames(3)
	check_equal(arrows(), ["A -> B: leave [true] after 0.5 s", "B ~> A"])
	await close()
