@tool
extends EditorInspectorPlugin
## Buttons to add a state or a transition, and for chart files. Which properties show is up to the nodes.

const ChartButtons := preload("chart_files/buttons.gd")
const Edits := preload("edits.gd")
const Nodes := preload("nodes.gd")
const Style := preload("graph/style.gd")


func _can_handle(object: Object) -> bool:
	return object is StateMachine or (object is Node and Nodes.takes_children(object))


func _parse_begin(object: Object) -> void:
	if not Nodes.takes_children(object):
		return
	var row := HFlowContainer.new()
	row.add_child(_button("Add State", &"State", Edits.add_state.bind(object)))
	row.add_child(_button("Add Transition", &"StateTransition", Edits.add_transition.bind(object)))
	add_custom_control(row)


func _parse_property(
	object: Object, _type: Variant.Type, name: String, _hint: PropertyHint, _text: String, _usage: int, _wide: bool
) -> bool:
	if object is StateMachine and name == "chart_file":
		add_property_editor(name, ChartButtons.new(object), true)
	return false


func _button(text: String, icon: StringName, add: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.icon = Style.icon(icon)
	button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	button.pressed.connect(func() -> void: Nodes.select(add.call()), CONNECT_DEFERRED)
	return button
