@tool
extends EditorInspectorPlugin
## Buttons to add a state or a transition. Which properties show, and their drop-downs, is up to the nodes.

const Edits := preload("edits.gd")
const Nodes := preload("nodes.gd")
const Style := preload("graph/style.gd")


func _can_handle(object: Object) -> bool:
	return object is Node and Nodes.takes_children(object)


func _parse_begin(object: Object) -> void:
	var row := HFlowContainer.new()
	row.add_child(_button("Add State", &"State", Edits.add_state.bind(object)))
	row.add_child(_button("Add Transition", &"StateTransition", Edits.add_transition.bind(object)))
	add_custom_control(row)


func _button(text: String, icon: StringName, add: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.icon = Style.icon(icon)
	button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	button.pressed.connect(func() -> void: Nodes.select(add.call()), CONNECT_DEFERRED)
	return button
