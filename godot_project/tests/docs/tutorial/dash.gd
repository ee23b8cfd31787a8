extends State

const SPEED := 900.0

var hero: Sprite2D
var direction: Vector2


func _setup() -> void:
	hero = agent as Sprite2D


func _enter() -> void:
	direction = event_data
	hero.modulate = Color.GOLD


func _exit() -> void:
	hero.modulate = Color.WHITE


func _physics_update(delta: float) -> void:
	hero.position += direction * SPEED * delta
