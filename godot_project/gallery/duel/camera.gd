extends Camera3D
## Leans towards the fighters, and shakes when told to.

const LEAN := 0.36

@export var hero: Node3D
@export var boss: Node3D

var _shake := 0.0

@onready var _home := position


func _process(delta: float) -> void:
	position = position.lerp(_home + (hero.position + boss.position) * LEAN, 1.0 - exp(-4.0 * delta))
	_shake = move_toward(_shake, 0.0, delta)
	h_offset = randf_range(-_shake, _shake)
	v_offset = randf_range(-_shake, _shake)


func shake(metres: float) -> void:
	_shake = maxf(_shake, metres)
