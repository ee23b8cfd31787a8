@tool
## Questions about the nodes of the scene being edited.

## Metadata: a box's place among its siblings, as a Vector2i. On a machine, the place of its "Any state" box.
const PIN := &"_state_graph_position"


static func is_part(object: Object) -> bool:
	return object is StateMachine or object is State or object is StateTransition


## The machine that a node is part of, or else the State at the root of its scene, or null.
static func top_of(node: Node) -> Node:
	var root := EditorInterface.get_edited_scene_root()
	while node != root and (node is State or node is StateTransition):
		node = node.get_parent()
	return node if node is StateMachine or node is State else null


## The states and transitions of one chart, without those of the machines nested in it.
static func parts_under(top: Node) -> Array[Node]:
	return subtree(top).filter(func(node: Node) -> bool: return is_part(node) and top_of(node) == top)


## A node and everything under it.
static func subtree(root: Node) -> Array[Node]:
	var nodes: Array[Node] = []
	if root:
		nodes.assign([root] + root.find_children("*", "", true, false))
	return nodes


static func machines_in_scene() -> Array[Node]:
	var root := EditorInterface.get_edited_scene_root()
	var machines: Array[Node] = []
	if root is StateMachine:
		machines.append(root)
	return machines + root.find_children("*", "StateMachine", true, false) if root else machines


## Each node of the scene that has a chart of its own.
static func tops_in_scene() -> Array[Node]:
	var root := EditorInterface.get_edited_scene_root()
	var tops := machines_in_scene()
	if root is State:
		tops.push_front(root)
	return tops


static func contains(outer: Node, inner: Node) -> bool:
	return inner != null and (outer == inner or outer.is_ancestor_of(inner))


## Whether changes to a node's properties, and new children of it, are saved with the scene.
static func is_editable(node: Node) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	if root == null or not contains(root, node):
		return false
	return node == root or node.owner == root or (node.owner != null and root.is_editable_instance(node.owner))


## Whether this scene made the node, and so may rename, move or delete it.
static func is_own(node: Node) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	if root == null or node.owner != root:
		return false
	var path := NodePath("./%s" % root.get_path_to(node))
	var scene: PackedScene = load(root.scene_file_path) if ResourceLoader.exists(root.scene_file_path) else null
	while scene:
		# An inherited scene's first node is an instance of its base.
		scene = scene.get_state().get_node_instance(0)
		for index: int in scene.get_state().get_node_count() if scene else 0:
			if scene.get_state().get_node_path(index) == path:
				return false
	return true


## Whether states and transitions can be added under a node.
static func takes_children(node: Node) -> bool:
	var top := top_of(node)
	if top == null or (top is StateMachine and (top as StateMachine).chart_file) or not is_editable(node):
		return false
	return node is StateMachine or (node is State and (node as State).state_kind <= State.KIND_PARALLEL)


## `wanted`, or that with a number, whichever no child of `parent` or of `other_parent` has.
static func free_name(parent: Node, wanted: String, other_parent: Node = null) -> String:
	var number := 1
	var candidate := wanted
	while parent.has_node(candidate) or (other_parent and other_parent.has_node(candidate)):
		number += 1
		candidate = wanted + str(number)
	return candidate


static func select(node: Node) -> void:
	select_all([node])


static func select_all(nodes: Array) -> void:
	EditorInterface.get_selection().clear()
	for node: Node in nodes:
		EditorInterface.get_selection().add_node(node)
