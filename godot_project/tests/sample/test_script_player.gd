extends "player_cases.gd"


func _init() -> void:
	player_scene = "res://platformer/script_player.tscn"
