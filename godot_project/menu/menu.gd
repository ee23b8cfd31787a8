extends Control


func _ready() -> void:
	($Cards.get_child(0) as Button).grab_focus()


# Godot's own `ui_accept` has no gamepad button.
func _unhandled_input(event: InputEvent) -> void:
	var card := get_viewport().gui_get_focus_owner() as Button
	if card and event.is_action_pressed(&"primary"):
		card.pressed.emit()


func _open(scene_path: String) -> void:
	get_tree().change_scene_to_file(scene_path)
