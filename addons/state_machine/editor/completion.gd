@tool
extends Node
## Offers the scene's states and events in the script editor, inside the quotes of `change_state("` and its kin.
##
## Godot has no hook for an extension's own arguments, so this answers the text editor's signal after the language has.

const Nodes := preload("nodes.gd")
const Style := preload("graph/style.gd")


func _ready() -> void:
	EditorInterface.get_script_editor().editor_script_changed.connect(_join.unbind(1), CONNECT_DEFERRED)
	_join()


func _join() -> void:
	var editor := EditorInterface.get_script_editor().get_current_editor()
	var code := editor.get_base_editor() as CodeEdit if editor else null
	if code and not code.code_completion_requested.is_connected(_complete):
		code.code_completion_requested.connect(_complete)


func _complete() -> void:
	var workspace := EditorInterface.get_script_editor()
	var code := workspace.get_current_editor().get_base_editor() as CodeEdit
	if code.is_in_string(code.get_caret_line(), code.get_caret_column()) < 0:
		return
	var literals := StateMachineTools.find_literals(code.get_text_for_code_completion().get_slice("\uffff", 0))
	var role: String = literals[-1].role if literals and literals[-1].line == code.get_caret_line() + 1 else ""
	var names := _names(role, workspace.get_current_script()) if role in ["state", "event"] else {}
	var color: Color = EditorInterface.get_editor_settings().get_setting("text_editor/theme/highlighting/string_color")
	for known: String in names:
		var quoted := '"%s"' % known.c_escape()
		var icon := Style.icon(&"State" if role == "state" else &"Signal")
		code.add_code_completion_option(CodeEdit.KIND_CONSTANT, quoted, quoted, color, icon)
	if names:
		code.update_code_completion_options(true)


## Those of the charts in which a node has the script, or if none has, those of every chart in the scene.
func _names(role: String, script: Script) -> Dictionary:
	var is_user := func(node: Node) -> bool: return script != null and is_instance_of(node, script)
	var tops := Nodes.tops_in_scene()
	var own := tops.filter(func(top: Node) -> bool: return Nodes.parts_under(top).any(is_user))
	var names := {}
	for top: Node in own if own else tops:
		var chart := StateMachineTools.describe_chart_of(top)
		var states: Array = chart.states.slice(1).map(func(state: Dictionary) -> String: return state.name)
		for index: int in states.size() if role == "state" else 0:
			names[states[index]] = true
			if states.count(states[index]) > 1:
				names[chart.states[index + 1].path.trim_prefix("/")] = true
		for event: String in chart.events if role == "event" else PackedStringArray():
			names[event] = true
	return names
