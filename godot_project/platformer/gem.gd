class_name Gem
extends Area2D

signal collected


func collect() -> void:
	# Off its layer, the gem is out of everyone's reach while it fades.
	collision_layer = 0
	collected.emit()
	var tween := create_tween()
	tween.tween_property(self, ^"position:y", position.y - 22.0, 0.4).set_trans(Tween.TRANS_BACK)
	tween.tween_property(self, ^"modulate:a", 0.0, 0.2)
	tween.tween_callback(hide)
