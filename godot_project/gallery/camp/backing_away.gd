extends State

var _guard: CampGuard
var _direction := Vector2.ZERO


func _setup() -> void:
	_guard = agent as CampGuard


func _enter() -> void:
	_direction = (event_data as Vector2).direction_to(_guard.position)
	_guard.raise_alarm()


func _physics_update(delta: float) -> void:
	_guard.walk(_direction * 0.6, delta)


func _save() -> Variant:
	return _direction


func _load(saved: Variant) -> void:
	_direction = saved
