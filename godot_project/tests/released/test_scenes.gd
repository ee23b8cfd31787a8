extends "res://tests/released/released_case.gd"
## Scenes as the engine saved them with the first release.


func test_every_stored_value_is_read():
	for scene in ["ranger", "kiosk", "bell"]:
		var stored: SceneState = load(FILES + scene + ".tscn").get_state()
		open(scene)
		for index in stored.get_node_count():
			var node := agent.get_node(stored.get_node_path(index))
			check_equal(StringName(node.get_class()), stored.get_node_type(index))
			for property in stored.get_node_property_count(index):
				var key := stored.get_node_property_name(index, property)
				var value = stored.get_node_property_value(index, property)
				check_equal(node.get(key), node.get_node(value) if value is NodePath else value, key)
		check_equal(machine.validate(), PackedStringArray(), scene)


func test_nodes_with_rust_states_and_nested_machines():
	add_child(open("ranger").get_parent())
	check_journal("+Camp +Tent")
	machine.send_event("work")
	check_journal("-Tent -Camp +Work +Hands +Boot +Feet +Pace +Left")
	gait.change_state("Right")
	check_journal("-Left +Right +Flat")


func test_nodes_beside_a_chart_file():
	begin(open("kiosk"))
	check_leaves("Idle Lit")
	machine.send_event("dim")
	check_journal("+Dark")
	machine.send_event("unplug")
	check(not machine.is_running())
