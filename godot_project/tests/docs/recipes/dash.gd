extends State


func _physics_update(delta: float) -> void:
	agent.position += state_entry_data * 600.0 * delta
