@tool
extends "editor_case.gd"
## Each edit is made with the mouse and the keyboard, then undone, redone, saved and reopened.

const PIN := "_state_graph_position"
const CHART := {
	"Idle": {},
	"Idle/ToRun": {"target": "Run", "event": "move"},
	"Run": {},
	"Run/ToIdle": {"target": "Idle", "event": "halt"},
	"Air": {},
}

var _before: String


func _begin(parts := CHART) -> void:
	await open(build(parts))
	_before = save()


## Checks that the edit took `steps` steps of history, and that nothing else of the scene changed with them.
func _check_history(steps: int) -> void:
	var after := save()
	var drawn := arrows()
	check(after != _before, "the edit reaches the file")
	check_equal(history().get_history_count(), steps)
	for step in steps:
		undo()
	check_equal(save(), _before, "undone")
	for step in steps:
		redo()
	check_equal(save(), after, "redone")
	await open(root.scene_file_path)
	check_equal(save(), after, "reopened")
	check_equal(arrows(), drawn)
	await close()


func test_a_double_click_adds_a_state_there_and_asks_for_its_name() -> void:
	await _begin()
	var wanted: Vector2 = view.to_picture(empty_spot())
	var idle: Rect2 = box("Idle").rect
	await click(empty_spot(), {"double_click": true})
	await enter("跳ぶ [b]")
	check(machine.get_node("跳ぶ [b]") is State)
	check(box("跳ぶ [b]").rect.has_point(wanted))
	check_equal(box("Idle").rect, idle, "the others stay")
	await _check_history(2)


func test_the_first_state_appears_under_the_pointer_and_stays_there() -> void:
	await _begin({})
	var at := view.size * Vector2(0.3, 0.5)
	await click(at, {"double_click": true})
	await enter("Idle")
	check_near(spot("Idle"), at, 20.0)
	await click(spot("Idle"))
	check(view.canvas != view.get_child(-1), "the handle is drawn over the boxes")
	await _check_history(2)


func test_the_menu_adds_a_child_state() -> void:
	await _begin()
	await choose(spot("Air"), "Add Child State")
	press_key(KEY_ESCAPE)
	check(box("Air").rect.encloses(box("NewState").rect))
	await _check_history(1)


func test_renaming_keeps_transitions_and_node_paths() -> void:
	var agent := script("@export var watched: NodePath", "Node2D")
	await _begin(CHART.merged({"..": {"script": agent, "watched": ^"Machine/Run"}}))
	await click(spot("Run"))
	press_key(KEY_F2)
	await enter("Walk")
	await confirm_rename()
	check_equal(arrows(), ["Idle -> Walk: move", "Walk -> Idle: halt"])
	check(machine.has_node("Idle/ToWalk"))
	check_equal(root.get("watched"), ^"Machine/Walk")
	await _check_history(1)


func test_a_name_that_is_taken_gets_a_number() -> void:
	await _begin()
	await choose(spot("Air"), "Rename")
	await enter("Idle")
	await confirm_rename()
	check_equal(machine.get_children().map(func(state): return state.name), [&"Idle", &"Run", &"Idle2"])
	await _check_history(1)


func test_deleting_a_state_deletes_what_points_at_it() -> void:
	await _begin(CHART.merged({"Run/Fast": {}, "Air/ToFast": {"target": "Run/Fast"}, ".": {"initial_state": "Run"}}))
	await click(spot("Run"))
	press_key(KEY_DELETE)
	await process_frames(2)
	check_equal(machine.find_children("*").map(func(node): return node.name), [&"Idle", &"Air"])
	check_equal(machine.validate(), PackedStringArray())
	await _check_history(1)


func test_deleting_a_transition() -> void:
	await _begin()
	await choose(view.to_view(view.picture.arrows[0].rect).get_center(), "Delete")
	check_equal(arrows(), ["Run -> Idle: halt"])
	await _check_history(1)


func test_dropping_a_state_on_another_nests_it() -> void:
	await _begin()
	await drag(spot("Run"), spot("Air"))
	check_equal(machine.get_node("Idle/ToRun").target, machine.get_node("Air/Run"))
	check(box("Air").rect.encloses(box("Run").rect))
	await _check_history(1)


func test_dragging_a_state_out_clears_the_initial_state_that_it_was() -> void:
	await _begin({"Air": {"initial_state": "Air/Fall"}, "Air/Rise": {}, "Air/Fall": {}})
	await drag(spot("Fall"), empty_spot())
	check(machine.has_node("Fall"))
	check_equal(machine.validate(), PackedStringArray())
	await _check_history(1)


func test_a_dragged_position_is_kept_in_the_scene() -> void:
	await _begin()
	var wanted: Vector2 = view.to_picture(empty_spot())
	await drag(spot("Run"), empty_spot())
	check_near(box("Run").rect.get_center(), wanted, 8.0)
	var moved: Rect2 = box("Run").rect
	var path := root.scene_file_path
	await _check_history(1)
	await open(path)
	check_equal(box("Run").rect, moved)
	await close()


func test_arranging_forgets_positions() -> void:
	# This metadata is in users' scenes, so its name and its meaning must not change.
	await _begin(CHART.merged({"Air": {"metadata/" + PIN: Vector2i(-300, 120)}}, true))
	check_equal(box("Air").rect.position, Vector2(-300, 120))
	for button in view.get_menu_hbox().get_children():
		if "arrange automatically" in button.tooltip_text:
			button.pressed.emit()
	check(not machine.get_node("Air").has_meta(PIN))
	await _check_history(1)


func test_dragging_from_the_handle_adds_a_transition() -> void:
	await _begin()
	move_mouse(spot("Run"))
	await drag(Vector2(view.to_view(box("Run").rect).end.x, spot("Run").y), spot("Air"))
	await enter("jump")
	check_equal(arrows().back(), "Run -> Air: jump")
	await _check_history(2)


func test_a_shift_drag_adds_a_transition_and_one_into_the_void_does_not() -> void:
	await _begin()
	await drag(spot("Air"), empty_spot(), {"shift_pressed": true})
	await drag(spot("Air"), spot("Idle"), {"shift_pressed": true})
	await enter("")
	check_equal(arrows().back(), "Air -> Idle: at once")
	await _check_history(1)


func test_setting_the_initial_state() -> void:
	await _begin()
	await choose(spot("Run"), "Set as Initial State")
	check_equal([box("Idle").is_initial, box("Run").is_initial], [false, true])
	await _check_history(1)


func test_the_inspector_adds_a_state_and_a_transition() -> void:
	await _begin()
	for text in ["Add State", "Add Transition"]:
		for button in EditorInterface.get_inspector().find_children("*", "Button", true, false):
			if button.text == text:
				button.pressed.emit()
		await process_frames(4)
	check(machine.get_node("NewState/Transition") is StateTransition)
	await _check_history(2)


func test_several_states_are_selected_moved_and_deleted_together() -> void:
	await _begin()
	await click(spot("Run"))
	await click(spot("Air"), {"ctrl_pressed": true, "meta_pressed": true})
	check_equal(view.canvas.selection, [box("Run"), box("Air")])
	var before := [box("Idle").rect, box("Run").rect, box("Air").rect]
	await drag(spot("Run"), spot("Run") + Vector2(200, 0) * view.zoom)
	var moves := range(3).map(func(at): return box(["Idle", "Run", "Air"][at]).rect.position - before[at].position)
	check_equal(moves, [Vector2.ZERO, Vector2(200, 0), Vector2(200, 0)])
	press_key(KEY_DELETE)
	await process_frames(2)
	check_equal(machine.find_children("*").map(func(node): return node.name), [&"Idle"])
	await _check_history(2)


func test_a_drag_over_the_background_selects_and_the_menu_sets_the_kind() -> void:
	await _begin({"A": {}, "B": {}, "C": {}})
	var area: Rect2 = view.to_view(box("B").rect.merge(box("C").rect).grow(8))
	await drag(area.end, area.position)
	check_equal(view.canvas.selection, [box("B"), box("C")])
	await choose(spot("B"), "Kind/Final")
	check_equal(view.picture.boxes.map(func(found): return found.kind), [0, State.KIND_FINAL, State.KIND_FINAL])
	await _check_history(1)


func test_copies_lead_to_each_other_and_to_what_their_originals_did() -> void:
	await _begin(CHART.merged({"Run/Fast": {}, "Run/Fast/ToAir": {"target": "Air", "event": "jump"}}))
	await click(spot("Idle"))
	await click(spot("Run"), {"ctrl_pressed": true, "meta_pressed": true})
	await choose(spot("Idle"), "Duplicate")
	var targets := ["Idle2/ToRun", "Run2/ToIdle", "Run2/Fast/ToAir", "Idle/ToRun"]
	check_equal(targets.map(func(path): return machine.get_node(path).target.name), [&"Run2", &"Idle2", &"Air", &"Run"])
	await _check_history(1)


func test_a_copy_of_an_instanced_part_keeps_what_was_added_to_it() -> void:
	await open("res://gallery/duel/boss.tscn")
	var sweep := root.get_node("StateMachine/Fight/Calm/Sweep")
	var count := sweep.find_children("*").size()
	await select(sweep)
	await choose(spot("Sweep"), "Duplicate")
	var packed := PackedScene.new()
	packed.pack(root)
	var saved := packed.instantiate()
	var copy := saved.get_node("StateMachine/Fight/Calm/Sweep2")
	check_equal([copy.find_children("*").size(), copy.scene_file_path], [count, sweep.scene_file_path])
	check_equal([copy.get("wind_up"), copy.get_node("Finish").target], [0.75, copy.get_node("../Rest")])
	check_equal(copy.get_node("WindUp/Release").target, copy.get_node("Strike"))
	saved.free()
	undo()
	await close()


func test_an_inherited_state_can_be_moved_but_not_deleted() -> void:
	var text := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n' % build(CHART)
	await open(write("tscn", text + '[node name="Heir" instance=ExtResource("1")]\n'))
	_before = save()
	await click(spot("Air"))
	press_key(KEY_DELETE)
	check(machine.has_node("Air"))
	await drag(spot("Air"), empty_spot())
	await _check_history(1)
