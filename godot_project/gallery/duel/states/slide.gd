extends State
## Carries the fighter in the direction that the state was entered with: a dodge, or the recoil from a blow.

@export var speed := 10.0
@export var faces_backwards := false

var _fighter: DuelFighter


func _setup() -> void:
	_fighter = agent as DuelFighter


func _physics_update(delta: float) -> void:
	var direction: Vector3 = state_entry_data
	_fighter.facing = -direction if faces_backwards else direction
	_fighter.move(direction * speed * delta)
