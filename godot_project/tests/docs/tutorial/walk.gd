extends State

const SPEED := 200.0

var hero: Sprite2D


func _setup() -> void:
	hero = agent as Sprite2D


func _physics_update(delta: float) -> void:
	var direction := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	hero.position += direction * SPEED * delta
	if direction == Vector2.ZERO:
		change_state("Idle")


func _handle_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		change_state("Dash", Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down"))
