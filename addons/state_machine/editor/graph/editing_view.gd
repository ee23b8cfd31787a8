@tool
extends "browsing_view.gd"
## A view whose clicks, drags and keys select and change the nodes that it shows.

## The nodes were changed, and the chart must be shown again before this returns.
signal edited

const Edits := preload("../edits.gd")
const Gestures := preload("gestures.gd")
const Nodes := preload("../nodes.gd")
const Prompt := preload("prompt.gd")
const Renamer := preload("../renaming/renamer.gd")

const _KINDS: Array[String] = ["Normal", "Parallel", "Final", "Shallow History", "Deep History"]

var renamer := Renamer.new()

var _gestures := Gestures.new(self)
var _prompt := Prompt.new()
var _add_button: Button
var _arrange_button: Button
var _last_click := InputEventMouseButton.new()
## Selected parts whose nodes the scene dock can't select, if they have any.
var _own_selection: Array = []


func _init() -> void:
	super()
	add_child(_gestures)
	add_child(_prompt)
	add_child(renamer)
	_arrange_button = add_button(&"GridLayout", "Forget dragged positions and arrange automatically.", _arrange)
	_add_button = add_button(
		&"Add", "Add a state. A double click adds one at the pointer.", _add_state.bind(null, null)
	)
	_add_button.text = "Add State"
	part_activated.connect(_activate)
	popup_request.connect(_show_context_menu)
	_gestures.box_dropped.connect(_drop)
	_gestures.link_drawn.connect(_link)
	_gestures.box_clicked.connect(_narrow_selection)
	_gestures.area_marked.connect(_select_area)


func _gui_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	var nodes := _selected_nodes() if key and key.pressed else ([] as Array[Node])
	if event is InputEventMouseButton:
		_last_click = event
	if nodes and key.keycode == KEY_DELETE:
		_delete(nodes)
	elif nodes and key.keycode == KEY_F2:
		_retitle(nodes[0])
	elif nodes and key.keycode == KEY_D and key.is_command_or_control_pressed():
		_duplicate(nodes)
	else:
		super(event)
		return
	accept_event()


func show_picture(new_picture: Picture) -> void:
	super(new_picture)
	_own_selection = []
	_gestures.cancel()
	_gestures.is_enabled = Nodes.takes_children(top())
	_add_button.disabled = not Nodes.takes_children(_scope_node())
	_arrange_button.disabled = not (_gestures.is_enabled and picture.boxes.any(_is_pinned))
	show_selection()


## The machine that is shown, or the State at the root of the scene, or null.
func top() -> Node:
	return _node_of(Folding.top_of(picture.chart)) if picture else null


func show_selection() -> void:
	var parts := []
	for node: Node in EditorInterface.get_selection().get_selected_nodes():
		if node != _scope_node():
			parts.append_array(picture.parts_of(node))
	show_parts_selected(parts + _own_selection)


## Brings a state's or a transition's node into the picture and into view.
func reveal_node(node: Node) -> void:
	var state := node.get_parent() if node is StateTransition else node
	if picture.parts_of(node).is_empty():
		for index: int in picture.chart.get("states", []).size():
			if _node_of(index) == state:
				uncover(index)
				break
	if node != _scope_node() and picture.parts_of(node):
		reveal(picture.parts_of(node)[0])


func _node_of(state: int) -> Node:
	var states: Array = picture.chart.get("states", [])
	return instance_from_id(states[state].node) as Node if states else null


func _scope_node() -> Node:
	return _node_of(picture.scope)


## The states and transitions that are selected in the picture.
func _selected_nodes() -> Array[Node]:
	var nodes: Array[Node] = []
	for part: Picture.Part in canvas.selection:
		var is_whole := part is Picture.Arrow or (part as Picture.Box).role == Picture.Role.STATE
		if is_whole and part.node() and not part.node() in nodes:
			nodes.append(part.node())
	return nodes


## A press on one of several selected parts keeps them all, for a drag or a menu.
func _select(part: Picture.Part) -> void:
	if part and _last_click.is_command_or_control_pressed():
		var others := canvas.selection.filter(func(other: Picture.Part) -> bool: return other != part)
		_select_parts(others if part in canvas.selection else others + [part])
	elif not part in canvas.selection:
		super(part)


func _narrow_selection(box: Picture.Box) -> void:
	if canvas.selection.size() > 1 and not _last_click.is_command_or_control_pressed():
		_select_parts([box])


func _select_area(area: Rect2) -> void:
	var is_inside := func(box: Picture.Box) -> bool: return box != null and area.encloses(box.rect)
	var states := picture.boxes.filter(func(box: Picture.Box) -> bool: return box.role == Picture.Role.STATE)
	_select_parts(
		states.filter(func(box: Picture.Box) -> bool: return is_inside.call(box) and not is_inside.call(box.parent))
	)


func _select_parts(parts: Array) -> void:
	var nodes: Array[Node] = []
	_own_selection = []
	for part: Picture.Part in parts:
		var is_scripted := part is Picture.Arrow and (part as Picture.Arrow).is_scripted()
		var node := (part as Picture.Arrow).from.node() if is_scripted else part.node()
		# The scene dock can't show the inside of an instanced scene.
		if node and Nodes.is_editable(node):
			nodes.append(node)
		else:
			_own_selection.append(part)
	var around := _scope_node() if _scope_node() and Nodes.is_editable(_scope_node()) else top()
	Nodes.select_all(nodes if nodes or around == null or not Nodes.is_editable(around) else [around])
	show_selection()


func _activate(part: Picture.Part) -> void:
	if part == null:
		_add_state(null, to_picture(_last_click.position))
	elif part.node() is StateTransition:
		_retitle(part.node())
	elif not open_script(part) and part.node() is State and Nodes.is_editable(part.node()):
		_attach_script(part.node())


func _show_context_menu(at: Vector2) -> void:
	var part := part_under(at)
	_select(part)
	var nodes := _selected_nodes()
	var entries: Array[Array] = []
	if nodes.size() <= 1:
		entries.assign(_entries_for_one(part, at) + [[]] + folding_entries(part) + [[]] + breakpoint_entries(part))
	if _gestures.is_enabled and nodes and nodes.all(Nodes.is_editable):
		entries.append([])
		entries.append_array(_entries_for_changes(nodes))
	show_menu(at, entries)


func _entries_for_one(part: Picture.Part, at: Vector2) -> Array[Array]:
	var node := part.node() if part else _scope_node()
	var box := part as Picture.Box if part is Picture.Box and (part as Picture.Box).role == Picture.Role.STATE else null
	var entries: Array[Array] = []
	if part and part.entry.get("script"):
		entries.append(["Open Script", &"Script", open_script.bind(part)])
	elif box and node and Nodes.is_editable(node):
		entries.append(["Attach Script...", &"ScriptCreate", _attach_script.bind(node)])
	if Nodes.takes_children(node) and (box or node == _scope_node()):
		var place: Variant = to_picture(at)
		if box and box.is_folded():
			place = null
		entries.append(["Add Child State" if box else "Add State", &"Add", _add_state.bind(box, place)])
		var text := "Add Transition" if box else "Add Transition from Any State"
		entries.append([text, &"StateTransition", _add_transition.bind(node)])
	if box and node and Nodes.takes_children(node.get_parent()) and not box.is_region():
		entries.append(["Set as Initial State", &"PlayStart", Edits.set_initial.bind(node)])
	return entries


func _entries_for_changes(nodes: Array[Node]) -> Array[Array]:
	var entries: Array[Array] = []
	if nodes.all(func(node: Node) -> bool: return node is State):
		var kinds := []
		for kind: int in _KINDS.size():
			var is_it := nodes.all(func(state: State) -> bool: return state.state_kind == kind)
			kinds.append([_KINDS[kind], is_it, Edits.set_kind.bind(nodes, kind)])
		entries.append(["Kind", &"State", kinds])
	if nodes.size() == 1:
		entries.append(["Rename" if nodes[0] is State else "Edit Event", &"Rename", _retitle.bind(nodes[0])])
	if nodes.size() == 1 and nodes[0] is StateTransition and (nodes[0] as StateTransition).event:
		entries.append(["Rename Event Everywhere", &"Rename", _retitle.bind(nodes[0], true)])
	entries.append(["Duplicate", &"Duplicate", _duplicate.bind(nodes)])
	entries.append(["Delete", &"Remove", _delete.bind(nodes)])
	return entries


## `at` is a point of the picture, or null for an automatic place.
func _add_state(parent: Picture.Box, at: Variant) -> void:
	var parent_node := parent.node() if parent else _scope_node()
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


## The selected siblings of a dragged box go with it.
func _drop(box: Picture.Box, parent: Picture.Box, offset: Vector2) -> void:
	var parent_node := parent.node() if parent else _scope_node()
	var is_carried := func(other: Picture.Box) -> bool: return other in canvas.selection and other.parent == box.parent
	var boxes := picture.boxes.filter(is_carried) if box in canvas.selection else [box]
	boxes = boxes.filter(_can_be_pinned)
	var is_into_itself := parent != null and boxes.any(parent.is_within)
	if (
		parent == box.parent
		or box.role != Picture.Role.STATE
		or is_into_itself
		or not Nodes.takes_children(parent_node)
	):
		var pins := {}
		for moved: Picture.Box in boxes:
			var own := _pins_with(moved.node(), moved.parent, moved.rect.position + offset)
			pins.merge(own)
			pins[moved.node()] = own[moved.node()]
		if pins:
			Edits.move("Move State", top(), pins)
	elif boxes.size() > 1:
		var message := "States are nested one at a time. Select one, or move them all in the scene dock."
		EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)
	elif _may_restructure(box.node()):
		var state := box.node() as State
		var is_hidden := parent != null and parent.is_folded()
		Edits.nest(state, parent_node, {} if is_hidden else _pins_with(null, parent, box.rect.position + offset))
		edited.emit()
		reveal_node(state)


## Any other box's node has its place in another picture.
func _can_be_pinned(box: Picture.Box) -> bool:
	return box.role == Picture.Role.STATE or (box.role == Picture.Role.ANY_STATE and picture.scope == 0)


## The pins that put a node's corner at a point, and hold the other boxes in `parent` where they are.
func _pins_with(node: Node, parent: Picture.Box, corner: Vector2) -> Dictionary:
	var pins := {} if parent else {node: Vector2i(corner.snappedf(10.0))}
	for box: Picture.Box in picture.boxes:
		if box.parent == parent and box.node() and _can_be_pinned(box):
			pins.get_or_add(box.node(), box.pin)
			pins[node] = Vector2i((Vector2(box.pin) + corner - box.rect.position).snappedf(10.0))
	return pins


func _arrange() -> void:
	var pins := {}
	for box: Picture.Box in picture.boxes.filter(_is_pinned):
		pins[box.node()] = null
	Edits.move("Arrange States", top(), pins)
	edited.emit()
	fit()


func _is_pinned(box: Picture.Box) -> bool:
	return box.entry.has("pin")


## Asks for a state's name, or a transition's event. With `is_everywhere`, the event itself is renamed.
func _retitle(node: Node, is_everywhere: bool = false) -> void:
	edited.emit()
	reveal_node(node)
	var parts := picture.parts_of(node)
	if parts.is_empty() or not _gestures.is_enabled or (node is State and not _may_restructure(node)):
		return
	var rect := parts[0].rect
	rect.size.y = minf(rect.size.y, Picture.TITLE_HEIGHT)
	var text: String = node.name if node is State else (node as StateTransition).event
	var placeholder := "Name" if node is State else "Event, if any"
	_prompt.ask(to_view(rect).get_center(), text, placeholder, _apply_title.bind(node.get_instance_id(), is_everywhere))


func _apply_title(text: String, id: int, is_everywhere: bool) -> void:
	var node := instance_from_id(id) as Node
	if node is State and Nodes.is_editable(node):
		renamer.rename_state(node as State, text)
	elif node and is_everywhere:
		renamer.rename_event(Nodes.top_of(node), (node as StateTransition).event, text)
	elif node and Nodes.is_editable(node):
		Edits.set_property("Set Event", node, &"event", StringName(text.strip_edges()))


func _delete(nodes: Array[Node]) -> void:
	if _gestures.is_enabled and nodes.all(_may_restructure):
		_select_parts([])
		Edits.delete(nodes)


func _duplicate(nodes: Array[Node]) -> void:
	if _gestures.is_enabled and nodes.all(func(node: Node) -> bool: return Nodes.takes_children(node.get_parent())):
		Nodes.select_all(Edits.duplicate_nodes(nodes))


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
