@tool
extends "editor_case.gd"
## Charts that are too large to read at a glance: lettering, folds, entering, finding and fading.

const Folding := preload("res://addons/state_machine/editor/graph/folding.gd")
const Lettering := preload("res://addons/state_machine/editor/graph/lettering.gd")
const Picture := preload("res://addons/state_machine/editor/graph/picture.gd")
const BOSS := "res://gallery/duel/boss.tscn"
const NESTED := {
	"Idle": {},
	"Idle/ToRise": {"target": "Air/Rise", "event": "jump"},
	"Air": {},
	"Air/Rise": {},
	"Air/Rise/ToFall": {"target": "Air/Fall", "event": "peak"},
	"Air/Rise/ToIdle": {"target": "Idle", "event": "land"},
	"Air/Fall": {},
	"Air/Fall/ToIdle": {"target": "Idle", "event": "land"},
	"Swim": {},
}


## Four acts of four scenes of five beats.
func _hundred() -> Dictionary:
	var parts := {}
	for act in 4:
		parts["Act%d" % act] = {}
		for scene in 4:
			var path := "Act%d/Scene%d" % [act, scene]
			parts[path] = {}
			for beat in 5:
				var next := {"target": "%s/Beat%d" % [path, (beat + 1) % 5], "event": "next", "delay": 0.5}
				parts.merge({"%s/Beat%d" % [path, beat]: {}, "%s/Beat%d/ToNext" % [path, beat]: next})
			parts[path + "/ToNext"] = {"target": "Act%d/Scene%d" % [act, (scene + 1) % 4], "event": "cut"}
		parts["Act%d/ToNext" % act] = {"target": "Act%d" % ((act + 1) % 4), "event": "curtain"}
	return parts


func _check_lettering(picture: Picture, zoom: float) -> void:
	var captions := Lettering.new(picture, view.canvas.style, zoom).captions
	var names := {}
	var faults := []
	for index in captions.size():
		var caption := captions[index]
		if caption.pixels < 11:
			faults.append("small: " + caption.text)
		if caption.part is Picture.Box and caption.line < 0:
			names[caption.part] = caption
		for other in captions.slice(0, index):
			if other.rect.grow(-0.5).intersects(caption.rect):
				faults.append("%s is on %s" % [caption.text, other.text])
	for found in picture.boxes:
		if found.depth == 0 and found.title and (not names.has(found) or names[found].text != found.title):
			faults.append("unnamed: " + found.title)
		if names.has(found) and found.parent:
			if not names.has(found.parent) or names[found.parent].pixels < names[found].pixels:
				faults.append("larger than its parent: " + found.title)
	check_equal(faults, [], "at a zoom of %s" % zoom)


func test_text_is_readable_at_every_zoom() -> void:
	var mahjong := build({".": {"chart_file": "res://gallery/mahjong/round.json"}})
	for scene in [BOSS, mahjong, build(_hundred())]:
		await open(scene)
		var whole := Picture.new(view.picture.chart, view.canvas.style, Folding.new())
		for zoom in [0.08, 0.2, 0.45, 0.7, 1.0, 2.0]:
			_check_lettering(whole, zoom)
		_check_lettering(view.picture, view.zoom)
	await close()


func test_a_big_chart_opens_folded_and_a_double_click_enters() -> void:
	await open(build(_hundred()))
	check_equal(titles(), ["Act0", "Act1", "Act2", "Act3"])
	check_equal(text_of(box("Act1")), "24 states")
	await click(spot("Act1"), {"double_click": true})
	check_equal(titles(), ["Scene0", "Scene1", "Scene2", "Scene3", "Any state", "Act2"])
	check_equal(view.breadcrumb.get_children().map(func(crumb): return crumb.text), ["Machine  ›", "Act1"])
	await press_button(view.breadcrumb.get_child(0))
	check_equal([titles().size(), view.breadcrumb.visible], [4, false])
	await select(machine.get_node("Act3/Scene2/Beat4"))
	check_equal(view.canvas.selection.map(func(part): return part.entry.path), ["/Act3/Scene2/Beat4"])
	check_equal(history().get_history_count(), 0)


func test_a_folded_parent_takes_over_its_childrens_arrows() -> void:
	await open(build(NESTED))
	var toggle := func(): return view.canvas.lettering().toggles[box("Air")].get_center() - view.scroll_offset
	await click(toggle.call())
	check_equal(titles(), ["Idle", "Air", "Swim"])
	check_equal(arrows(), ["Idle -> Air: jump", "Air -> Idle: land"])
	await click(toggle.call())
	check_equal(arrows().size(), 4)


func test_edits_inside_an_entered_parent_go_to_that_parent() -> void:
	await open(build(NESTED))
	await choose(spot("Air"), "Enter")
	check_equal(titles(), ["Rise", "Fall", "Idle"])
	await click(empty_spot(), {"double_click": true})
	await enter("Glide")
	check(machine.has_node("Air/Glide"))
	check(not machine.get_node("Idle").has_meta("_state_graph_position"), "a state outside keeps its own place")
	press_key(KEY_BACKSPACE)
	check(box("Air").rect.encloses(box("Glide").rect))
	await close()


func test_typing_finds_a_state_or_an_event() -> void:
	await open(build(_hundred()))
	await click(empty_spot())
	press_key(KEY_F, 0, KEY_MASK_CMD_OR_CTRL)
	await enter("beat3 act2 scene1")
	check_equal(EditorInterface.get_selection().get_selected_nodes(), [machine.get_node("Act2/Scene1/Beat3")])
	check(Rect2(Vector2.ZERO, view.size).has_point(spot("Beat3")))
	press_key(KEY_F, 0, KEY_MASK_CMD_OR_CTRL)
	await enter("curt")
	check(not view.canvas.selection.is_empty())
	check(view.canvas.selection.all(func(part): return text_of(part) == "curtain"))


func test_many_arrows_into_one_state_are_written_in_their_boxes() -> void:
	var parts := {}
	for index in 5:
		parts.merge({"S%d" % index: {}, "S%d/ToHurt" % index: {"target": "Hurt", "event": "hit"}})
	await open(build(parts.merged({"Hurt": {}, "Hurt/ToS0": {"target": "S0", "delay": 1.0}})))
	check_equal([text_of(box("S3")), text_of(box("Hurt"))], ["hit → Hurt", "← from 5 states"])
	check_equal(view.picture.arrows.filter(func(arrow): return arrow.points).size(), 1)
	view.zoom = 1.0
	view.center_on(box("S3"))
	await process_frames(2)
	await click(view.to_view(view.picture.line_of(box("S3"), 0)).get_center())
	check_equal(EditorInterface.get_selection().get_selected_nodes(), [machine.get_node("S3/ToHurt")])


func test_selecting_a_state_fades_what_is_not_its_own() -> void:
	await open(build(NESTED))
	check(view.canvas.faded_parts().is_empty())
	await select(machine.get_node("Air/Fall"))
	var faded: Array = view.canvas.faded_parts().keys().map(func(part): return part.details[0])
	check_equal(faded, ["Idle → Rise", "Rise → Idle", "Swim"])


func test_a_scene_whose_root_is_a_state_has_a_graph_and_warnings() -> void:
	var part := State.new()
	part.name = "Move"
	part.set_script(script('func _enter():\n\tchange_state("InTheMachine")'))
	for state_name in ["WindUp", "Strike"]:
		var state := State.new()
		state.name = state_name
		part.add_child(state)
		state.owner = part
	var scene := PackedScene.new()
	scene.pack(part)
	part.free()
	var path := _fresh_path("tscn")
	ResourceSaver.save(scene, path)
	await open(path)
	check_equal(titles(), ["WindUp", "Strike"])
	check_equal(StateMachineTools.get_warnings(root), PackedStringArray())
	check_equal(StateMachineTools.get_warnings(root.get_node("Strike")).size(), 1)
	await drag(spot("WindUp"), spot("Strike"), {"shift_pressed": true})
	await enter("go")
	check_equal(arrows(), ["WindUp -> Strike: go"])
	check_equal(StateMachineTools.get_warnings(root.get_node("Strike")), PackedStringArray())
	root.get_node("WindUp/ToStrike").guard = "1 +"
	check("Bad expression" in StateMachineTools.get_warnings(root.get_node("WindUp/ToStrike"))[0])
	await close()


func test_the_panel_floats_and_comes_back() -> void:
	await open(build(NESTED))
	for is_floating in [true, false]:
		panel.move_requested.emit()
		await process_frames(4)
		check_equal([panel.get_window() != get_window(), panel.is_visible_in_tree()], [is_floating, true])
		check_equal(titles().size(), 5)
