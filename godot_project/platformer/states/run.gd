extends PlayerState

## `speed` is scaled by a 60 Hz tick, not by the real one, so that the tick rate does not change it.
const TICK := 1.0 / 60.0


func _enter() -> void:
	player.sprite.play(&"run")


func _handle_event(event: StringName, _data: Variant) -> bool:
	return try_jump(event)


func _physics_update(_delta: float) -> void:
	var direction := signf(Input.get_axis(&"move_left", &"move_right"))
	if direction == 0.0:
		change_state(&"Idle")
	else:
		player.velocity.x = direction * player.speed * TICK
		player.face(direction)
