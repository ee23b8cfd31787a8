@tool
extends Node
## Renames a state or an event together with what names it. It also follows up a rename made in the scene dock.

const Dialog := preload("dialog.gd")
const Edits := preload("../edits.gd")
const Nodes := preload("../nodes.gd")
const Uses := preload("uses.gd")

## The names of the selected states, by their ids. The scene dock renames only those, and does not say from what.
var _names: Dictionary[int, StringName] = {}


func _ready() -> void:
	EditorInterface.get_selection().selection_changed.connect(_note_names)
	EditorInterface.get_editor_undo_redo().version_changed.connect(_note_names)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_on_action)


func rename_state(state: State, text: String) -> void:
	var wanted := Edits.name_for(state, text)
	if wanted != state.name:
		var uses := Uses.new(Nodes.top_of(state), state, state.name, wanted)
		var rename := func() -> void: Edits.rename(state, wanted, uses.add_to)
		_ask('Rename "%s" to "%s"' % [state.name, wanted], uses, rename)


func rename_event(top: Node, event: String, text: String) -> void:
	if text.strip_edges() and text.strip_edges() != event:
		var uses := Uses.new(top, null, event, text.strip_edges())
		_ask(
			'Rename the event "%s" to "%s"' % [event, text.strip_edges()], uses, _commit.bind("Rename Event", top, uses)
		)


func _ask(heading: String, uses: Uses, rename: Callable) -> void:
	if uses.found.is_empty():
		rename.call()
		return
	var dialog := Dialog.new(heading, uses)
	dialog.confirmed.connect(rename)
	add_child(dialog)
	dialog.popup_centered_clamped(Vector2(1000.0, 400.0) * EditorInterface.get_editor_scale(), 0.85)
	dialog.visibility_changed.connect(dialog.queue_free)


func _commit(action: String, top: Node, uses: Uses) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, top)
	uses.add_to(history)
	history.commit_action()


func _note_names() -> void:
	_names.clear()
	for node: Node in EditorInterface.get_selection().get_selected_nodes():
		if node is State:
			_names[node.get_instance_id()] = node.name


func _on_action() -> void:
	var manager := EditorInterface.get_editor_undo_redo()
	var state := instance_from_id(_names.keys()[0]) as State if _names.size() == 1 else null
	if state and state.is_inside_tree() and state.name != _names.values()[0]:
		var action := manager.get_history_undo_redo(manager.get_object_history_id(state)).get_current_action_name()
		if not action in [Edits.RENAME, Edits.NEST]:
			_follow_up.call_deferred(state, _names.values()[0])
	_note_names()


func _follow_up(state: State, old_name: String) -> void:
	var new_name := state.name
	var top := Nodes.top_of(state)
	if top == null or state.get_parent().has_node(old_name):
		return
	# Which state a name meant can be told only from the chart as it was.
	state.name = old_name
	var uses := Uses.new(top, state, old_name, new_name)
	state.name = new_name
	if uses.found:
		_ask('Rename "%s" to "%s"' % [old_name, new_name], uses, _commit.bind("Rename Uses of State", top, uses))
