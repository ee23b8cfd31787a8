extends Control


func _ready() -> void:
	($Cards.get_child(0) as Button).grab_focus()


func _open(scene_path: String) -> void:
	get_tree().change_scene_to_file(scene_path)
