@tool
extends Window
## Holds the graph panel while it floats.


func _init(panel: Control) -> void:
	title = "State Machine"
	wrap_controls = true
	visible = false
	var frame := PanelContainer.new()
	frame.set_anchors_preset(Control.PRESET_FULL_RECT)
	frame.add_theme_stylebox_override(
		&"panel", EditorInterface.get_editor_theme().get_stylebox(&"Content", &"EditorStyles")
	)
	frame.add_child(panel)
	add_child(frame)
	panel.show()


## Undo, save and run are the main window's shortcuts, and would not be heard from here.
func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key and (key.is_command_or_control_pressed() or (key.keycode >= KEY_F5 and key.keycode <= KEY_F12)):
		EditorInterface.get_base_control().get_viewport().push_input(event)
