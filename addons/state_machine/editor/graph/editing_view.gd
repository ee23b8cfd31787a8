@tool
extends "view.gd"
## A view whose clicks, drags and keys select and change the nodes that it shows.

## The nodes were changed, and the chart must be shown again before this returns.
signal edited

const Edits := preload("../edits.gd")
const Gestures := preload("gestures.gd")
const Nodes := preload("../nodes.gd")
const Prompt := preload("prompt.gd")

var _gestures := Gestures.new(self)
var _prompt := Prompt.new()
var _add_button: Button
var _last_click := Vector2.ZERO
var _arrange_button: Button


func _init() -> void:
	super()
	add_child(_gestures)
	add_child(_prompt)
	_arrange_button = add_button(&"GridLayout", "Forget dragged positions and arrange automatically.", _arrange)
	_add_button = add_button(
		&"Add", "Add a state. A double click adds one at the pointer.", _add_state.bind(null, null)
	)
	_add_button.text = "Add State"
	part_pressed.connect(_select)
	part_activated.connect(_activate)
	popup_request.connect(_show_context_menu)
	_gestures.box_dropped.connect(_drop)
	_gestures.link_drawn.connect(_link)


func _gui_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if event is InputEventMouseButton:
		_last_click = (event as InputEventMouseButton).position
	elif key and key.pressed and not canvas.selection.is_empty() and key.keycode in [KEY_DELETE, KEY_F2]:
		accept_event()
		(_delete if key.keycode == KEY_DELETE else _retitle).call(canvas.selection[0].node())
	super(event)


func show_chart(chart: Dictionary, hint: String = "") -> void:
	super(chart, hint)
	_gestures.cancel()
	_gestures.is_enabled = Nodes.takes_children(machine())
	_add_button.disabled = not _gestures.is_enabled
	_arrange_button.disabled = not (_gestures.is_enabled and picture.boxes.any(_is_pinned))
	show_selection()


## The machine that is shown, or null.
func machine() -> StateMachine:
	var states: Array = picture.chart.get("states", []) if picture else []
	return instance_from_id(states[0].node) as StateMachine if states else null


func show_selection() -> void:
	canvas.selection = []
	for node: Node in EditorInterface.get_selection().get_selected_nodes():
		if not node is StateMachine:
			canvas.selection.append_array(picture.parts_of(node))
	canvas.queue_redraw()


func _select(part: Picture.Part) -> void:
	var node := part.node() if part and part.node() else machine()
	if part is Picture.Arrow and (part as Picture.Arrow).is_scripted():
		node = (part as Picture.Arrow).from.node()
	# The scene dock can't show the inside of an instanced scene.
	if node and Nodes.is_editable(node):
		Nodes.select(node)


func _activate(part: Picture.Part) -> void:
	if part == null:
		_add_state(null, to_picture(_last_click))
	elif part.node() is StateTransition:
		_retitle(part.node())
	elif not open_script(part) and part.node() is State and Nodes.is_editable(part.node()):
		_attach_script(part.node())


func _show_context_menu(at: Vector2) -> void:
	var part := part_under(at)
	var node := part.node() if part else machine()
	var entries: Array[Array] = []
	_select(part)
	if part and part.entry.get("script"):
		entries.append(["Open Script", &"Script", open_script.bind(part)])
	elif node is State and Nodes.is_editable(node):
		entries.append(["Attach Script...", &"ScriptCreate", _attach_script.bind(node)])
	if Nodes.takes_children(node):
		var box := part as Picture.Box if node is State else null
		entries.append(["Add Child State" if box else "Add State", &"Add", _add_state.bind(box, to_picture(at))])
		var text := "Add Transition" if box else "Add Transition from Any State"
		entries.append([text, &"StateTransition", _add_transition.bind(node)])
	if node is State and Nodes.takes_children(node.get_parent()) and not (part as Picture.Box).is_region():
		entries.append(["Set as Initial State", &"PlayStart", Edits.set_initial.bind(node)])
	if _gestures.is_enabled and (node is State or node is StateTransition) and Nodes.is_editable(node):
		entries.append([])
		entries.append(["Rename" if node is State else "Edit Event", &"Rename", _retitle.bind(node)])
		entries.append(["Delete", &"Remove", _delete.bind(node)])
	show_menu(at, entries)


## `at` is a point of the picture, or null for an automatic place.
func _add_state(parent: Picture.Box, at: Variant) -> void:
	var parent_node := parent.node() if parent else machine()
	if Nodes.takes_children(parent_node):
		var pins: Dictionary = _pins_with(null, parent, at - Vector2(50.0, 20.0)) if at is Vector2 else {}
		var state := Edits.add_state(parent_node, pins)
		Nodes.select(state)
		_retitle(state)


func _add_transition(source: Node) -> void:
	Nodes.select(Edits.add_transition(source))


func _link(from: Picture.Box, to: Picture.Box) -> void:
	if Nodes.takes_children(from.node()):
		var transition := Edits.add_transition(from.node(), to.node() as State)
		Nodes.select(transition)
		_retitle(transition)


func _drop(box: Picture.Box, parent: Picture.Box, offset: Vector2) -> void:
	var parent_node := parent.node() if parent else machine()
	if parent == box.parent or box.role != Picture.Role.STATE or not Nodes.takes_children(parent_node):
		Edits.move("Move State", machine(), _pins_with(box.node(), box.parent, box.rect.position + offset))
	elif _may_restructure(box.node()):
		Edits.nest(box.node() as State, parent_node, _pins_with(null, parent, box.rect.position + offset))


## The pins that put a node's corner at a point, and hold the other boxes in `parent` where they are.
func _pins_with(node: Node, parent: Picture.Box, corner: Vector2) -> Dictionary:
	var pins := {} if parent else {node: Vector2i(corner.snappedf(10.0))}
	for box: Picture.Box in picture.boxes:
		if box.parent == parent and box.node():
			pins.get_or_add(box.node(), box.pin)
			pins[node] = Vector2i((Vector2(box.pin) + corner - box.rect.position).snappedf(10.0))
	return pins


func _arrange() -> void:
	var pins := {}
	for box: Picture.Box in picture.boxes.filter(_is_pinned):
		pins[box.node()] = null
	Edits.move("Arrange States", machine(), pins)
	edited.emit()
	fit()


func _is_pinned(box: Picture.Box) -> bool:
	return box.entry.has("pin")


## Asks for a state's name, or a transition's event.
func _retitle(node: Node) -> void:
	edited.emit()
	var parts := picture.parts_of(node)
	if parts.is_empty() or not _gestures.is_enabled or (node is State and not _may_restructure(node)):
		return
	reveal(parts[0])
	var rect := parts[0].rect
	rect.size.y = minf(rect.size.y, Picture.TITLE_HEIGHT)
	var text: String = node.name if node is State else (node as StateTransition).event
	var placeholder := "Name" if node is State else "Event, if any"
	_prompt.ask(to_view(rect).get_center(), text, placeholder, _apply_title.bind(node.get_instance_id()))


func _apply_title(text: String, id: int) -> void:
	var node := instance_from_id(id) as Node
	if node is State and Nodes.is_editable(node):
		Edits.rename(node, text)
	elif node and Nodes.is_editable(node):
		Edits.set_property("Set Event", node, &"event", StringName(text.strip_edges()))


func _delete(node: Node) -> void:
	if _gestures.is_enabled and _may_restructure(node):
		Nodes.select(machine())
		Edits.delete(node)


func _may_restructure(node: Node) -> bool:
	if Nodes.is_own(node):
		return true
	var message := '"%s" comes from another scene. Open that scene to rename, move or delete it.' % node.name
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)
	return false


func _attach_script(state: Node) -> void:
	var folder := EditorInterface.get_edited_scene_root().scene_file_path.get_base_dir()
	var dialog := ScriptCreateDialog.new()
	add_child(dialog)
	dialog.config(state.get_class(), (folder if folder else "res://").path_join(state.name.to_snake_case()))
	dialog.script_created.connect(_on_script_created.bind(state))
	dialog.popup_centered()
	dialog.visibility_changed.connect(dialog.queue_free)


func _on_script_created(script: Script, state: Node) -> void:
	Edits.set_property("Attach Script", state, &"script", script)
	EditorInterface.edit_script(script)
	EditorInterface.set_main_screen_editor("Script")
