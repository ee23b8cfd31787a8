@tool
## Changes to a machine, each one step of the scene's undo history.
##
## The history holds only the nodes' own methods, so it still works after the plugin is turned off.

const Nodes := preload("nodes.gd")

const RENAME := "Rename State"
const NEST := "Nest State"


## `pins` holds the places of the siblings to be. The key null stands for the new state.
static func add_state(parent: Node, pins: Dictionary = {}) -> State:
	var state := State.new()
	state.name = Nodes.free_name(parent, "NewState")
	if pins.has(null):
		state.set_meta(Nodes.PIN, pins[null])
	var history := _begin("Add State", parent)
	_add(history, parent, state)
	_pin(history, pins)
	history.commit_action()
	return state


static func add_transition(source: Node, target: State = null, event: String = "") -> StateTransition:
	var transition := StateTransition.new()
	transition.name = Nodes.free_name(source, "To%s" % target.name if target else "Transition")
	transition.event = event
	var history := _begin("Add Transition", source)
	_add(history, source, transition)
	history.add_do_property(transition, &"target", target)
	history.commit_action()
	return transition


static func set_property(action: String, node: Node, property: StringName, value: Variant) -> void:
	if node.get(property) != value:
		var history := _begin(action, node)
		_change(history, node, property, value)
		history.commit_action()


static func set_initial(state: State) -> void:
	set_property("Set Initial State", state.get_parent(), &"initial_state", state)


static func set_kind(states: Array[Node], kind: int) -> void:
	var history := _begin("Set State Kind", states[0])
	for state: Node in states:
		_change(history, state, &"state_kind", kind)
	history.commit_action()


## The name that a node would get for this text.
static func name_for(node: Node, text: String) -> String:
	var wanted := text.strip_edges().validate_node_name()
	return str(node.name) if wanted.is_empty() or wanted == node.name else Nodes.free_name(node.get_parent(), wanted)


## `add_more` is given the history, to add what else changes with the name.
static func rename(node: Node, wanted: String, add_more: Callable) -> void:
	var history := _begin(RENAME, node)
	add_more.call(history)
	_change(history, node, &"name", wanted)
	for other: Node in Nodes.subtree(Nodes.top_of(node)):
		var is_named_for_it: bool = other is StateTransition and other.name == "To%s" % node.name
		if is_named_for_it and (other as StateTransition).target == node and Nodes.is_own(other):
			_change(history, other, &"name", Nodes.free_name(other.get_parent(), "To" + wanted))
	_keep_paths(history, node, node.get_parent(), wanted)
	history.commit_action()


## Puts a copy after each node, and returns the copies. A transition among them leads to the copy of its target.
static func duplicate_nodes(nodes: Array[Node]) -> Array[Node]:
	var root := EditorInterface.get_edited_scene_root()
	var history := _begin("Duplicate", nodes[0])
	var copies: Dictionary[Node, Node] = {}
	var tops: Array[Node] = []
	for node: Node in nodes:
		if nodes.any(func(other: Node) -> bool: return other.is_ancestor_of(node)):
			continue
		var copy := node.duplicate(_editor_duplicate_flags())
		copy.set_meta(Nodes.PIN, null)
		tops.append(copy)
		history.add_do_method(node, &"add_sibling", copy, true)
		history.add_do_reference(copy)
		history.add_undo_method(node.get_parent(), &"remove_child", copy)
		for original: Node in Nodes.subtree(node):
			copies[original] = copy.get_node_or_null(node.get_path_to(original))
			if copies[original] and (original == node or original.owner == root):
				history.add_do_method(copies[original], &"set_owner", root)
			if copies[original] and original.scene_file_path and root.is_editable_instance(original):
				history.add_do_method(root, &"set_editable_instance", copies[original], true)
	for original: Node in copies:
		if Nodes.is_part(copies[original]):
			var property := &"target" if original is StateTransition else &"initial_state"
			history.add_do_property(
				copies[original], property, copies.get(original.get(property), original.get(property))
			)
	history.commit_action()
	return tops


## Also deletes the transitions that lead to them. Those that belong to another scene are left with no target.
static func delete(nodes: Array[Node]) -> void:
	var history := _begin("Delete State" if nodes[0] is State else "Delete Transition", nodes[0])
	var doomed: Array[Node] = []
	var survivors: Array[Node] = []
	var is_cut_off := func(other: Node) -> bool:
		return nodes.any(func(node: Node) -> bool: return _leads_to(other, node))
	for other: Node in Nodes.subtree(Nodes.top_of(nodes[0])):
		if nodes.any(func(node: Node) -> bool: return node.is_ancestor_of(other)):
			continue
		(doomed if other in nodes or (is_cut_off.call(other) and Nodes.is_own(other)) else survivors).append(other)
	# In tree order, so that undoing puts each back at its index.
	for other: Node in doomed:
		history.add_do_method(other.get_parent(), &"remove_child", other)
		history.add_undo_method(other.get_parent(), &"add_child", other)
		history.add_undo_method(other.get_parent(), &"move_child", other, other.get_index())
		history.add_undo_reference(other)
		_restore_owners(history.add_undo_method, other)
	for other: Node in survivors:
		if is_cut_off.call(other):
			_change(history, other, &"target", null)
		elif nodes.any(func(node: Node) -> bool: return _starts_in(other, node)):
			_change(history, other, &"initial_state", null)
	history.commit_action()


## Moves a state under another parent. `pins` is as for `add_state`.
static func nest(state: State, parent: Node, pins: Dictionary = {}) -> void:
	var old_parent := state.get_parent()
	var new_name := str(state.name)
	if parent.has_node(new_name):
		new_name = Nodes.free_name(parent, new_name, old_parent)
	var history := _begin(NEST, state)
	history.add_do_property(state, &"name", new_name)
	history.add_do_method(old_parent, &"remove_child", state)
	history.add_do_method(parent, &"add_child", state)
	_restore_owners(history.add_do_method, state)
	history.add_undo_method(parent, &"remove_child", state)
	history.add_undo_method(old_parent, &"add_child", state)
	history.add_undo_method(old_parent, &"move_child", state, state.get_index())
	history.add_undo_property(state, &"name", state.name)
	_restore_owners(history.add_undo_method, state)
	for other: Node in Nodes.subtree(Nodes.top_of(state)):
		var scope := other.get_parent() if other is State and _is_history(other as State) else other
		if _starts_in(other, state) and not Nodes.contains(state, other) and not Nodes.contains(scope, parent):
			_change(history, other, &"initial_state", null)
	_pin(history, pins.merged({state: pins.get(null)}))
	_keep_paths(history, state, parent, new_name)
	history.commit_action()


## `pins` maps each node to its place in the graph, or to null for an automatic one.
static func move(action: String, top: Node, pins: Dictionary) -> void:
	var history := _begin(action, top)
	_pin(history, pins)
	history.commit_action()


## Every flag but the one for state that is never saved. The editor's own, which has no name and has changed its value,
## lets an instanced scene in the copy tell what is its own from what was changed.
static func _editor_duplicate_flags() -> int:
	var unwanted := &"DUPLICATE_INTERNAL_STATE"
	return ~(
		ClassDB.class_get_integer_constant(&"Node", unwanted)
		if ClassDB.class_has_integer_constant(&"Node", unwanted)
		else 0
	)


static func _begin(action: String, context: Node) -> EditorUndoRedoManager:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, context)
	return history


static func _change(history: EditorUndoRedoManager, node: Node, property: StringName, value: Variant) -> void:
	history.add_do_property(node, property, value)
	history.add_undo_property(node, property, node.get(property))


static func _add(history: EditorUndoRedoManager, parent: Node, node: Node) -> void:
	history.add_do_method(parent, &"add_child", node)
	history.add_do_property(node, &"owner", EditorInterface.get_edited_scene_root())
	history.add_do_reference(node)
	history.add_undo_method(parent, &"remove_child", node)


static func _pin(history: EditorUndoRedoManager, pins: Dictionary) -> void:
	for node: Node in pins:
		if node and Nodes.is_editable(node):
			# Setting metadata to null removes it.
			history.add_do_method(node, &"set_meta", Nodes.PIN, pins[node])
			history.add_undo_method(node, &"set_meta", Nodes.PIN, node.get(&"metadata/" + Nodes.PIN))


## A node that leaves the tree forgets its owner, and would not be saved.
static func _restore_owners(add_method: Callable, top: Node) -> void:
	for node: Node in Nodes.subtree(top):
		if node.owner:
			add_method.call(node, &"set_owner", node.owner)


## Keeps exported NodePaths pointing at the same nodes when `moved` gets a new path, as the scene dock does.
static func _keep_paths(history: EditorUndoRedoManager, moved: Node, parent: Node, new_name: String) -> void:
	var new_steps := func(node: Node) -> PackedStringArray:
		if not Nodes.contains(moved, node):
			return str(node.get_path()).split("/")
		return ("%s/%s%s" % [parent.get_path(), new_name, str(node.get_path()).trim_prefix(moved.get_path())]).split(
			"/"
		)
	for node: Node in Nodes.subtree(EditorInterface.get_edited_scene_root()).filter(Nodes.is_editable):
		for property: Dictionary in node.get_property_list():
			var path: Variant = node.get(property.name) if property.type == TYPE_NODE_PATH else null
			if path is NodePath and property.usage & PROPERTY_USAGE_STORAGE and node.has_node(path):
				var target := node.get_node(path)
				if Nodes.contains(moved, node) != Nodes.contains(moved, target):
					var tail: String = ":" + path.get_concatenated_subnames() if path.get_subname_count() else ""
					var route := _route(new_steps.call(node), new_steps.call(target))
					_change(history, node, property.name, NodePath(route + tail))


static func _route(from: PackedStringArray, to: PackedStringArray) -> String:
	var shared := 0
	while shared < mini(from.size(), to.size()) and from[shared] == to[shared]:
		shared += 1
	return ("../".repeat(from.size() - shared) + "/".join(to.slice(shared))).trim_suffix("/")


static func _leads_to(node: Node, state: Node) -> bool:
	return node is StateTransition and Nodes.contains(state, (node as StateTransition).target)


static func _starts_in(node: Node, state: Node) -> bool:
	return (node is State or node is StateMachine) and Nodes.contains(state, node.get(&"initial_state"))


static func _is_history(state: State) -> bool:
	return state.state_kind in [State.KIND_SHALLOW_HISTORY, State.KIND_DEEP_HISTORY]
