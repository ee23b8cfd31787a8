extends "sample_case.gd"

const MENU := "res://menu/menu.tscn"

var _runner: Node


# Changing scene frees the current one, which is the test runner's.
func _ready() -> void:
	_runner = get_tree().current_scene
	get_tree().current_scene = null
	get_tree().node_added.connect(_shrink_flock)


func _exit_tree() -> void:
	get_tree().unload_current_scene()
	get_tree().current_scene = _runner


func test_the_menu_reaches_every_scene_and_each_restarts_and_leads_back() -> void:
	get_tree().change_scene_to_file(MENU)
	await process_frames(3)
	var reached := []
	for card in get_tree().current_scene.get_node("Cards").get_child_count():
		get_tree().current_scene.get_node("Cards").get_child(card).pressed.emit()
		await process_frames(3)
		var first_run := get_tree().current_scene.get_instance_id()
		await _press(&"restart")
		check(not is_instance_id_valid(first_run))
		reached.append(get_tree().current_scene.name)
		_check_machines(get_tree().current_scene)
		await _press(&"menu")
		check_equal(get_tree().current_scene.scene_file_path, MENU)
	check_equal(
		reached,
		[&"Platformer", &"Crossroads", &"Weapons", &"DogGarden", &"Mahjong", &"Camp", &"Online", &"Crowd", &"Duel"]
	)


func test_a_gamepad_alone_opens_a_scene_plays_it_and_leaves() -> void:
	get_tree().change_scene_to_file(MENU)
	await process_frames(3)
	for button in [JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A, JOY_BUTTON_DPAD_UP]:
		await _press_pad(button)
	var scene := get_tree().current_scene
	check(scene.get_node("StateMachine").is_in_state("Night"))
	check_equal(scene.get_node("Hud/Controls/Night/Row/Keys").get_child(0).text, "Up")
	await _press_pad(JOY_BUTTON_START)
	check_equal(get_tree().current_scene.scene_file_path, MENU)


## The crowd has a test of its own at full size.
func _shrink_flock(node: Node) -> void:
	if node is Flock:
		node.size = 10


func _press_pad(button: JoyButton) -> void:
	for is_pressed in [true, false]:
		var event := InputEventJoypadButton.new()
		event.button_index = button
		event.pressed = is_pressed
		Input.parse_input_event(event)
		await process_frames(3)


func _press(action: StringName) -> void:
	await tap(action)
	await process_frames(3)


func _check_machines(scene: Node) -> void:
	var overlays := scene.get_node("Hud/States").get_children()
	check(overlays[0].machine.is_running(), "%s shows live states" % scene.name)
	for machine: StateMachine in scene.find_children("*", "StateMachine", true, false):
		check_equal(machine.validate(), PackedStringArray(), str(machine.get_path()))
