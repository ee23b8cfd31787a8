@tool
extends "res://tests/support/test_case.gd"
## Makes scenes, opens them in the running editor, and works the graph with real input events.

const FOLDER := "res://scratch/"
const PLUGIN := "res://addons/state_machine/plugin.cfg"

static var _files_made := 0

var root: Node:
	get:
		return EditorInterface.get_edited_scene_root()
var machine: StateMachine:
	get:
		return root.get_node("Machine")
var panel: Control:
	get:
		return EditorInterface.get_base_control().find_child("StateMachineGraph", true, false)
## The graph that is in sight: the trial's while there is one.
var view: GraphEdit:
	get:
		return panel.trial.view if panel.trial.visible else panel.view


## Writes a file under a fresh name, and returns its path.
func write(extension: String, text: String) -> String:
	var path := _fresh_path(extension)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func _fresh_path(extension: String) -> String:
	DirAccess.make_dir_recursive_absolute(FOLDER)
	while FileAccess.file_exists("%sfile_%d.%s" % [FOLDER, _files_made, extension]):
		_files_made += 1
	return "%sfile_%d.%s" % [FOLDER, _files_made, extension]


func script(text: String, base := "State") -> Script:
	return load(write("gd", "extends %s\n%s" % [base, text]))


## Saves a scene of an agent and its "Machine". `parts` maps paths under the machine to properties. A name that starts
## with "To" is a transition, and `target` and `initial_state` are paths. "." is the machine and ".." the agent.
func build(parts: Dictionary) -> String:
	var agent := Node2D.new()
	agent.name = "Agent"
	var top := StateMachine.new()
	top.name = "Machine"
	agent.add_child(top)
	top.owner = agent
	for path: String in parts:
		if not top.has_node(path):
			var node: Node = StateTransition.new() if path.get_file().begins_with("To") else State.new()
			node.name = path.get_file()
			top.get_node(path.get_base_dir() if "/" in path else ".").add_child(node)
			node.owner = agent
	for path: String in parts:
		for property: String in parts[path]:
			var value = parts[path][property]
			top.get_node(path).set(property, top.get_node(value) if property in ["target", "initial_state"] else value)
	var scene := PackedScene.new()
	scene.pack(agent)
	agent.free()
	var file := _fresh_path("tscn")
	ResourceSaver.save(scene, file)
	return file


## Opens a scene in place of the last, and selects its machine.
func open(path: String) -> void:
	await close()
	EditorInterface.open_scene_from_path(path)
	await process_frames(1)
	await select(
		root.find_children("*", "StateMachine").front() if not (root is StateMachine or root is State) else root
	)


func close() -> void:
	if root:
		EditorInterface.call("close_scene")
		await process_frames(1)


func select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await process_frames(3)


## Saves the open scene, and returns the file's text.
func save() -> String:
	EditorInterface.save_scene_as(root.scene_file_path, false)
	return FileAccess.get_file_as_string(root.scene_file_path)


func history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(root))


func box(title: String, of: GraphEdit = view):
	return of.picture.boxes.filter(func(found): return found.title == title).front()


## Each arrow as "From -> To: label", with "~>" for a dashed one.
func arrows(of: GraphEdit = view) -> Array:
	return of.picture.arrows.map(
		func(arrow):
			var words := [arrow.from.title, "~>" if arrow.is_scripted() else "->", arrow.to.title]
			return ("%s: %s" % [" ".join(words), text_of(arrow)]).trim_suffix(": ")
	)


func titles(of: GraphEdit = view) -> Array:
	return of.picture.boxes.map(func(found): return found.title)


## The titles of the boxes that are lit.
func lit(of: GraphEdit = view) -> Array:
	var boxes: Array = of.picture.boxes.filter(func(found): return found.state in of.canvas.active)
	return boxes.map(func(found): return found.title)


## Each row of a table as the texts of its two columns.
func rows(table: Tree) -> Array:
	return table.get_root().get_children().map(func(row): return [row.get_text(0), row.get_text(1)])


func text_of(part) -> String:
	return "\n".join(part.text.lines.map(func(line): return "".join(line.map(func(span): return span[0]))))


## The middle of a box's title, in the view.
func spot(title: String) -> Vector2:
	var rect: Rect2 = box(title).rect
	return view.to_view(Rect2(rect.position, Vector2(rect.size.x, 40))).get_center()


func empty_spot() -> Vector2:
	return view.size - Vector2(60, 40)


func move_mouse(at: Vector2, buttons := 0) -> void:
	var event := InputEventMouseMotion.new()
	event.position = view.global_position + at
	event.button_mask = buttons
	get_viewport().push_input(event, true)


func press_mouse(at: Vector2, properties := {}) -> void:
	var event := InputEventMouseButton.new()
	event.position = view.global_position + at
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = true
	for property in properties:
		event.set(property, properties[property])
	get_viewport().push_input(event, true)


func click(at: Vector2, properties := {}) -> void:
	move_mouse(at)
	press_mouse(at, properties)
	press_mouse(at, properties.merged({"pressed": false, "double_click": false}, true))
	await process_frames(2)


func press_button(button: Button) -> void:
	await click(button.get_global_rect().get_center() - view.global_position)


func drag(from: Vector2, to: Vector2, properties := {}) -> void:
	move_mouse(from)
	press_mouse(from, properties)
	await process_frames(3)
	move_mouse(to, MOUSE_BUTTON_MASK_LEFT)
	press_mouse(to, {"pressed": false})
	await process_frames(2)


func press_key(key: Key, letter := 0, modifiers := 0) -> void:
	for is_down in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.unicode = letter
		event.pressed = is_down
		event.command_or_control_autoremap = modifiers & KEY_MASK_CMD_OR_CTRL != 0
		event.shift_pressed = modifiers & KEY_MASK_SHIFT != 0
		get_viewport().push_input(event, true)


func undo() -> void:
	press_key(KEY_Z, 0, KEY_MASK_CMD_OR_CTRL)


func redo() -> void:
	press_key(KEY_Z, 0, KEY_MASK_CMD_OR_CTRL | KEY_MASK_SHIFT)


## Types text and presses Enter.
func enter(text: String) -> void:
	for letter in text:
		press_key(KEY_NONE, letter.unicode_at(0))
	press_key(KEY_ENTER)
	await process_frames(2)


## Right-clicks, and picks an entry of the menu. "Kind/Final" is one of a submenu.
func choose(at: Vector2, entry: String) -> void:
	await click(at, {"button_index": MOUSE_BUTTON_RIGHT})
	var top: PopupMenu = view.get_children().filter(func(child): return child is PopupMenu).back()
	var menu := top
	for text in entry.split("/"):
		var index := range(menu.item_count).map(menu.get_item_text).find(text)
		if not check(index >= 0, "the menu has " + text):
			break
		if menu.get_item_submenu_node(index):
			menu = menu.get_item_submenu_node(index)
		else:
			menu.index_pressed.emit(index)
	top.hide()
	await process_frames(2)


## The dialog that lists what a new name would change, or null.
func rename_dialog() -> ConfirmationDialog:
	return view.renamer.get_child(-1) if view.renamer.get_child_count() > 0 else null


## Accepts that dialog, if the project's scripts have given it anything to list.
func confirm_rename() -> void:
	if rename_dialog():
		rename_dialog().get_ok_button().pressed.emit()
	await process_frames(3)


## Waits a good while for a condition, and fails the test if it never holds.
func until(condition: Callable, message: String) -> bool:
	var deadline := Time.get_ticks_msec() + 40_000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await process_frames(1)
	return check(condition.call(), message)
