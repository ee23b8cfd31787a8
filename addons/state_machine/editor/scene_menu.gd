@tool
extends EditorContextMenuPlugin
## Entries in the scene dock's context menu.

const ChartCommands := preload("chart_files/commands.gd")
const Edits := preload("edits.gd")
const Nodes := preload("nodes.gd")
const Style := preload("graph/style.gd")


func _popup_menu(paths: PackedStringArray) -> void:
	var root := EditorInterface.get_edited_scene_root()
	var node := root.get_node_or_null(paths[0]) if root and paths.size() == 1 else null
	if Nodes.takes_children(node):
		add_context_menu_item("Add State", _add_state, Style.icon(&"State"))
		add_context_menu_item("Add Transition", _add_transition, Style.icon(&"StateTransition"))
	if ChartCommands.can_convert(node):
		add_context_menu_item(ChartCommands.CONVERT, _convert, Style.icon(&"State"))
	if node is StateMachine:
		add_context_menu_item(ChartCommands.EXPORT, _export, Style.icon(&"Save"))


func _add_state(nodes: Array) -> void:
	Nodes.select(Edits.add_state(nodes[0]))


func _add_transition(nodes: Array) -> void:
	Nodes.select(Edits.add_transition(nodes[0]))


func _convert(nodes: Array) -> void:
	ChartCommands.convert_to_nodes(nodes[0])


func _export(nodes: Array) -> void:
	ChartCommands.export_chart(nodes[0])
