extends DuelFighter
## The rival of every boss in a benchmark. It runs in a circle, and counts the blows that land instead of dying.

const RADIUS: float = 5.0
const SPEED: float = 0.4

var blows: int = 0

var _angle: float = 0.0


func _init() -> void:
	var idle := StateMachine.new()
	idle.name = "StateMachine"
	idle.autostart = false
	add_child(idle)


func _physics_process(delta: float) -> void:
	_angle += SPEED * delta
	position = Vector3.RIGHT.rotated(Vector3.UP, _angle) * RADIUS


func take_hit(_damage: int, _push: Vector3) -> bool:
	blows += 1
	return true
