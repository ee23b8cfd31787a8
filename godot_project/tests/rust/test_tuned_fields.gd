extends "res://tests/rust/knight_case.gd"
## A Rust state's `#[tune]` fields are properties of its node.


func _property(node: Node, named: String) -> Dictionary:
	var found := node.get_property_list().filter(func(it: Dictionary) -> bool: return it.name == named)
	return found[0] if found else {}


func _saved_text(root: Node, path: String) -> String:
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, path)
	return FileAccess.get_file_as_string(path)


func test_they_come_and_go_with_the_type_and_have_defaults_and_hints() -> void:
	var node: State = keep(State.new())
	check_equal([_property(node, "reach"), node.get("reach")], [{}, null])
	node.rust_type = "Swing"
	var reach := _property(node, "reach")
	check_equal([reach.type, reach.hint], [TYPE_FLOAT, PROPERTY_HINT_RANGE])
	check_equal(
		[reach.hint_string, _property(node, "grip").hint_string], ["0,4,0.5,or_greater,suffix:m", "Loose:0,Tight:1"]
	)
	check_equal([node.get("reach"), node.get("foe"), node.get("count")], [1.5, null, null])
	node.set("reach", 3)
	check_equal([node.get("reach"), node.property_get_revert("reach")], [3.0, 1.5])
	node.rust_type = "Thrust"
	check_equal([node.get("reach"), node.get("power")], [null, 2])
	node.rust_type = "Swing"
	check_equal([node.get("reach"), keep(node.duplicate()).get("reach")], [3.0, 3.0])


func test_a_value_that_does_not_fit_changes_nothing() -> void:
	run_guard()
	for row: Array in [["Thrust", "power", 2.5], ["Thrust", "power", 1 << 40], ["Swing", "reach", "far"]]:
		var before: Variant = state(row[0]).get(row[1])
		expect_error([row[0], row[1] + " can't be"])
		state(row[0]).set(row[1], row[2])
		check_equal(state(row[0]).get(row[1]), before)


func test_a_scene_stores_only_what_was_changed_and_each_node_has_its_own() -> void:
	build_knight("A B", {A = "Swing", B = "Swing"})
	state("A").set("reach", 1.5)
	state("B").set("reach", 2.5)
	state("B").set("grip", 1)
	state("B").set("foe", machine)
	var text := _saved_text(agent, "user://tuned.tscn")
	check_equal([text.count("reach = "), text.count("grip = ")], [1, 1])
	agent = keep(load("user://tuned.tscn").instantiate())
	agent.journal = journal
	add_child(agent)
	agent.get_node("Machine").change_state("B")
	check_journal("Swing:1.5:Loose::1 Swing:2.5:Tight:Machine:1")
	DirAccess.remove_absolute("user://tuned.tscn")


func test_a_change_reaches_a_running_state_even_from_its_own_hook() -> void:
	run_guard().change_state("Swing")
	state("Swing").set("reach", 2)
	machine.send_event("stretch")
	await process_frames(1)
	machine.send_event("tell")
	check_journal("Swing:1.5:Loose::1 Swing:2:Loose::1 Swing:9:Loose::2")


func test_a_state_that_is_made_on_each_entry_is_tuned_each_time() -> void:
	run_guard()
	state("Thrust").set("power", 7)
	machine.change_state("Thrust")
	machine.restart_state("Thrust")
	check_journal("Thrust:8 Thrust:8")


func test_a_load_leaves_them_as_the_scene_has_them() -> void:
	run_guard().change_state("Swing")
	var saved := machine.save_state()
	run_guard()
	state("Swing").set("reach", 3)
	state("Swing").set("grip", 1)
	machine.load_state(saved)
	machine.send_event("tell")
	check_journal("Swing:3:Tight::2")


func test_a_guard_reads_its_states_fields() -> void:
	build_knight("Thrust Rest", {Thrust = "Thrust"})
	route("Thrust", "Rest", "go", {guard = "power > 2"})
	check_equal(begin().validate(), PackedStringArray())
	check(not machine.send_event("go"))
	state("Thrust").set("power", 3)
	check(machine.send_event("go"))
