@tool
extends CanvasLayer
## What every example shows: its name, what it is about, and the way back to the gallery.

@export var title := "":
	set(value):
		title = value
		_refresh()
@export_multiline var summary := "":
	set(value):
		summary = value
		_refresh()


func _ready() -> void:
	_refresh()


func _refresh() -> void:
	if is_node_ready():
		(%Title as Label).text = title
		(%Summary as Label).text = summary


func _restart() -> void:
	get_tree().reload_current_scene.call_deferred()


func _open_menu() -> void:
	get_tree().change_scene_to_file.call_deferred("res://menu/menu.tscn")
