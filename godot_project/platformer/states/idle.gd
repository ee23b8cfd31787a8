extends PlayerState


func _enter() -> void:
	player.sprite.play(&"idle")
	player.velocity.x = 0.0


func _handle_event(event: StringName, _data: Variant) -> bool:
	return try_jump(event)


func _physics_update(_delta: float) -> void:
	if absf(Input.get_axis(&"move_left", &"move_right")) > 0.25:
		change_state(&"Run")
	elif Input.is_action_just_pressed(&"pick"):
		change_state(&"Pick")
