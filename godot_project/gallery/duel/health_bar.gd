extends ProgressBar
## Shows a fighter's health. The bar behind it trails, to show what the last blows took.

@export var fighter: DuelFighter
@export var trail: ProgressBar


func _process(delta: float) -> void:
	ratio = float(fighter.health) / fighter.max_health
	trail.ratio = move_toward(trail.ratio, ratio, 0.15 * delta)
