extends AnimatedSprite2D
## Runs in a figure of eight until someone steers it.

const SPEED := 170.0
const FIELD := Rect2(0.0, 0.0, 1280.0, 720.0)

var _is_steered := false
var _lap := 0.0


func _physics_process(delta: float) -> void:
	var direction := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	_is_steered = _is_steered or direction != Vector2.ZERO
	if not _is_steered:
		_lap += delta * 0.4
		direction = Vector2(cos(_lap), cos(_lap * 2.0) * 0.8)
	position = (position + direction * SPEED * delta).clamp(FIELD.position, FIELD.end)
	if direction.x != 0.0:
		flip_h = direction.x < 0.0
	play(&"Wagging" if direction == Vector2.ZERO else &"Fetching")
