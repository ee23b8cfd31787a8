class_name Walker
extends Node2D
## Someone who walks round a clearing, seen from above.

const GROUND := Rect2(90.0, 290.0, 1090.0, 320.0)
const SPEED := 170.0

@onready var sprite: AnimatedSprite2D = $Sprite
@onready var machine: StateMachine = $StateMachine


func steering() -> Vector2:
	return Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")


func is_steered() -> bool:
	return steering() != Vector2.ZERO


func walk(direction: Vector2, delta: float) -> void:
	position = (position + direction * SPEED * delta).clamp(GROUND.position, GROUND.end)
	if direction.x != 0.0:
		sprite.flip_h = direction.x < 0.0
