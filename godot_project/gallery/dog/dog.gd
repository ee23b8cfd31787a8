class_name Dog
extends Node2D

const SPEED := 320.0
const COLLAR := Vector2(24.0, -52.0)

@export var leash: Line2D

@onready var home := position.x


func _process(_delta: float) -> void:
	leash.set_point_position(1, to_global(COLLAR))


## Takes one step towards `x`, and says whether the dog is there.
func run_to(x: float, delta: float) -> bool:
	if x != position.x:
		scale.x = signf(x - position.x)
	position.x = move_toward(position.x, x, SPEED * delta)
	return position.x == x
