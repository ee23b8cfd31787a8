extends State
## Walks at the rival until one of the transitions under it picks a move.

const CLOSE_ENOUGH := 2.2

@export var speed := 2.4

var _boss: DuelFighter


func _setup() -> void:
	_boss = agent as DuelFighter


func _physics_update(delta: float) -> void:
	_boss.facing = _boss.aim
	if _boss.distance > CLOSE_ENOUGH:
		_boss.move(_boss.aim * speed * delta)
