class_name Weapon
extends Sprite2D

var is_carried := true


func give_up() -> void:
	is_carried = false


func describe() -> String:
	return "" if is_carried else "Gone"
