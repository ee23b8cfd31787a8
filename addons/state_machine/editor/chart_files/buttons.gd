@tool
extends HFlowContainer
## The buttons under a machine's `chart_file` in the inspector.

const Commands := preload("commands.gd")
const Style := preload("../graph/style.gd")

var _machine: StateMachine
var _convert: Button


func _init(machine: StateMachine) -> void:
	_machine = machine
	_convert = _add(Commands.CONVERT, &"State", Commands.convert_to_nodes)
	_convert.tooltip_text = "Replace the chart file with nodes that do the same. The file is left as it is."
	_add(Commands.EXPORT, &"Save", Commands.export_chart).tooltip_text = "Save the chart as JSON, SCXML or Mermaid."
	_refresh()
	EditorInterface.get_editor_undo_redo().history_changed.connect(_refresh)
	EditorInterface.get_editor_undo_redo().version_changed.connect(_refresh)


func _add(text: String, icon: StringName, command: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.icon = Style.icon(icon)
	button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	button.pressed.connect(command.bind(_machine), CONNECT_DEFERRED)
	add_child(button)
	return button


func _refresh() -> void:
	_convert.visible = is_instance_valid(_machine) and Commands.can_convert(_machine)
