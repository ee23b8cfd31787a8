extends PlayerState


func _enter() -> void:
	player.sprite.play(&"pick")
	var items := player.reach.get_overlapping_areas()
	if not items.is_empty():
		(items[0] as Gem).collect()


func _physics_update(_delta: float) -> void:
	if not player.sprite.is_playing():
		change_state(&"Idle")
