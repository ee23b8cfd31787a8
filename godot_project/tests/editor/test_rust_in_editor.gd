@tool
extends "editor_case.gd"
## Rust states in the inspector and the graph.


func _offered(state: State) -> PackedStringArray:
	var is_it := func(it: Dictionary) -> bool: return it.name == "rust_type"
	return state.get_property_list().filter(is_it).front().hint_string.split(",")


func _rows() -> Array:
	var rows := EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	return rows.map(func(row: EditorProperty) -> String: return row.get_edited_property())


func test_rust_type_offers_only_the_types_that_suit_the_agent() -> void:
	await open(build({"A": {}}))
	var offered := _offered(machine.get_node("A"))
	check("Clumsy" in offered and not "Boot" in offered and not "Run" in offered, str(offered))
	var knight := Knight.new()
	root.add_child(knight)
	machine.agent = knight
	offered = _offered(machine.get_node("A"))
	check(
		"Clumsy" in offered and "air.Idle" in offered and "Wait<2>" in offered and not "Idle" in offered, str(offered)
	)
	await close()


func test_tuned_fields_are_shown_and_stored() -> void:
	await open(build({"A": {}}))
	var state: State = machine.get_node("A")
	await select(state)
	state.rust_type = "Swing"
	await until(func() -> bool: return "reach" in _rows(), "the type's fields appear")
	check(not "reach" in save())
	state.set("reach", 2.5)
	check("reach = 2.5" in save())
	await close()


func test_doc_comments_are_shown_and_stay_text() -> void:
	await open(build({"A": {"rust_type": "Swing"}}))
	await select(machine.get_node("A"))
	var labels := EditorInterface.get_inspector().find_children("*", "Label", true, false)
	var texts := labels.map(func(label: Label) -> String: return label.text)
	for text: String in ["A blow <with> a [b]sword[/b].", "How far it goes, if `reach < 3` & no [wall] is near."]:
		check_equal(texts.count(text), 1, str(texts))
	await close()


func test_the_graph_draws_declared_ways_out() -> void:
	await open("res://platformer/rust_player.tscn")
	var expected := ["Idle ~> Run", "Idle ~> Jump", "Idle ~> Pick", "Run ~> Idle", "Run ~> Jump"]
	check_equal(arrows(), expected + ["Jump ~> Idle", "Pick ~> Idle"])
	await close()
