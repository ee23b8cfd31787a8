extends State
## The legs run while the arms do as they like, but a swing slows them.

@export var speed := 5.5
@export var speed_while_swinging := 1.8

var _hero: DuelHero


func _setup() -> void:
	_hero = agent as DuelHero


func _physics_update(delta: float) -> void:
	var is_swinging := machine.is_in_state(&"Combo")
	_hero.move(_hero.steering * (speed_while_swinging if is_swinging else speed) * delta)
	if _hero.steering and not is_swinging:
		_hero.facing = _hero.steering
