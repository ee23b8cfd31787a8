extends PlayerState

const FULL_CHARGE_SECONDS := 1.0

var _charge := 0.0
var _launched := false


func _enter() -> void:
	player.sprite.play(&"jump_prepare")
	player.velocity.x = 0.0
	_charge = 0.0
	_launched = false


func _physics_update(delta: float) -> void:
	if _launched:
		if player.is_on_floor():
			change_state(&"Idle")
	# Asking whether jump is held, not whether it was just released, can't miss a quick tap.
	elif Input.is_action_pressed(&"jump"):
		_charge += delta
		player.face(_aim().x)
	else:
		_launched = true
		player.sprite.play(&"jump")
		player.velocity = _aim() * player.jump_velocity * minf(_charge / FULL_CHARGE_SECONDS, 1.0)


## The direction held, raised to at least 45 degrees so that a jump always leaves the ground.
func _aim() -> Vector2:
	var held := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	if held.x == 0.0:
		return Vector2.UP
	return Vector2(held.x, minf(held.y, -absf(held.x))).normalized()
