extends "player_cases.gd"


func _init() -> void:
	player_scene = "res://platformer/rust_player.tscn"
