@tool
extends "editor_case.gd"

const Picture := preload("res://addons/state_machine/editor/graph/picture.gd")
const Style := preload("res://addons/state_machine/editor/graph/style.gd")


func test_a_statechart_is_drawn_with_its_marks_and_labels() -> void:
	var parts := {
		".": {"initial_values": {"hp": 1}},
		"ToDead": {"target": "Dead", "guard": "hp <= 0"},
		"Alive": {"state_kind": State.KIND_PARALLEL},
		"Alive/Legs": {},
		"Alive/Legs/Last": {"state_kind": State.KIND_DEEP_HISTORY},
		"Alive/Legs/Idle": {"deferred_events": ["save"]},
		"Alive/Legs/Idle/ToRun": {"target": "Alive/Legs/Run", "event": "move", "guard": "hp > 1", "delay": 0.25},
		"Alive/Legs/Run": {},
		"Alive/Arms": {},
		"Dead": {"state_kind": State.KIND_FINAL},
	}
	await open(build(parts))
	check_equal(arrows(), ["Last -> Idle", "Any state -> Dead: [hp <= 0]", "Idle -> Run: move [hp > 1] after 0.25 s"])
	check(box("Alive").rect.encloses(box("Legs").rect) and box("Legs").rect.encloses(box("Run").rect))
	var titles := func(test): return view.picture.boxes.filter(test).map(func(found): return found.title)
	check_equal(titles.call(func(found): return found.is_region()), ["Legs", "Arms"])
	check_equal(titles.call(func(found): return found.is_initial), ["Alive", "Last"])
	check_equal([box("Dead").kind, box("Last").kind], [State.KIND_FINAL, State.KIND_DEEP_HISTORY])
	check_equal(text_of(box("Idle")), "defers save")


func test_calls_in_scripts_are_dashed_arrows_that_open_the_script() -> void:
	var idle := script('func _enter():\n\t# change_state("Idle")\n\tchange_state("Run")\n\tpush_state(&"Nap")')
	await open(build({"Idle": {"script": idle}, "Run": {}, "Nap": {}}))
	check_equal(arrows(), ["Idle ~> Run", "Idle ~> Nap: push_state"])
	await click(view.to_view(view.picture.arrows[1].rect).get_center(), {"double_click": true})
	check_equal(EditorInterface.get_script_editor().get_current_script(), idle)
	check_equal(EditorInterface.get_script_editor().get_current_editor().get_base_editor().get_caret_line(), 4)


func test_a_base_scripts_helper_gives_arrows_only_to_the_states_that_use_it() -> void:
	var base := script('func try_jump():\n\tchange_state("Jump")\nfunc _exit():\n\tchange_state("Rest")')
	var derived := func(text): return {"script": script(text, '"%s"' % base.resource_path)}
	var idle = derived.call("func _enter():\n\ttry_jump()")
	await open(build({"Idle": idle, "Pick": derived.call(""), "Jump": {}, "Rest": {}}))
	check_equal(arrows(), ["Idle ~> Jump", "Idle ~> Rest", "Pick ~> Rest"])


func test_a_double_click_on_a_state_opens_its_script() -> void:
	var code := script("")
	await open(build({"Idle": {"script": code}}))
	await click(spot("Idle"), {"double_click": true})
	check_equal(EditorInterface.get_script_editor().get_current_script(), code)


func test_selection_follows_the_scene_tree_both_ways() -> void:
	await open(build({"A": {}, "A/ToB": {"target": "B", "event": "go"}, "B": {}}))
	await select(machine.get_node("B"))
	check_equal(view.canvas.selection, [box("B")])
	await click(view.to_view(view.picture.arrows[0].rect).get_center())
	check_equal(EditorInterface.get_selection().get_selected_nodes(), [machine.get_node("A/ToB")])
	await click(spot("A"))
	check_equal(EditorInterface.get_inspector().get_edited_object(), machine.get_node("A"))
	machine.get_node("A/ToB").event = &"leave"
	await process_frames(2)
	check_equal(arrows(), ["A -> B: leave"])


func test_pan_zoom_and_fit() -> void:
	var parts := {}
	for index in 60:
		parts["S%d" % index] = {}
	await open(build(parts))
	var is_in_view := func(): return Rect2(Vector2.ZERO, view.size).encloses(view.to_view(view.picture.bounds))
	check(is_in_view.call(), "it opens fitted")
	var fitted: float = view.zoom
	await click(spot("S0"), {"button_index": MOUSE_BUTTON_WHEEL_UP, "factor": 1.0})
	check(view.zoom > fitted)
	view.scroll_offset += Vector2(0, 200)
	await click(empty_spot())
	check(not is_in_view.call())
	press_key(KEY_F)
	check(is_in_view.call())


func test_a_broken_file_is_drawn_read_only_with_its_problems_in_place() -> void:
	var lines := [
		'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">',
		'<state id="Тишина[b]"><transition event="go" cond="x == \'&quot;\'" target="End"/>',
		'<transition event="lost" target="Nowhere"/></state><final id="End"/></scxml>',
	]
	await open(build({".": {"chart_file": write("scxml", "\n".join(lines))}}))
	check_equal(arrows(), ["Тишина[b] -> End: go [x == '\"']"])
	check_equal([box("Тишина[b]").ink, box("End").ink], [Style.Ink.ERROR, Style.Ink.PLAIN])
	check_equal(text_of(box("Тишина[b]")), "lost → ?")
	check("Line 3" in view.get_tooltip(spot("Тишина[b]")))
	await drag(spot("End"), empty_spot())
	await click(empty_spot(), {"double_click": true})
	check_equal(history().get_history_count(), 0)
	await close()
