extends State


func _enter() -> void:
	agent.modulate = Color.GREEN


func _physics_update(delta: float) -> void:
	agent.position.x += 60.0 * delta
	if Input.is_action_pressed("ui_accept"):
		change_state("Chase")
