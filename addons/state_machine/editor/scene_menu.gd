@tool
extends EditorContextMenuPlugin
## Entries in the scene dock's context menu.

const Edits := preload("edits.gd")
const Nodes := preload("nodes.gd")
const Style := preload("graph/style.gd")


func _popup_menu(paths: PackedStringArray) -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root and paths.size() == 1 and Nodes.takes_children(root.get_node_or_null(paths[0])):
		add_context_menu_item("Add State", _add_state, Style.icon(&"State"))
		add_context_menu_item("Add Transition", _add_transition, Style.icon(&"StateTransition"))


func _add_state(nodes: Array) -> void:
	Nodes.select(Edits.add_state(nodes[0]))


func _add_transition(nodes: Array) -> void:
	Nodes.select(Edits.add_transition(nodes[0]))
