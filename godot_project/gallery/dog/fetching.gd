extends State
## Runs for the ball and back. It only reports how that went: the transitions under it choose what comes next.

const NOSE := 80.0

@export var ball: Node2D

var _dog: Dog
var _has_ball := false


func _setup() -> void:
	_dog = agent as Dog


func _enter() -> void:
	ball.visible = not _has_ball


func _exit() -> void:
	ball.hide()
	_dog.scale.x = 1.0


func _physics_update(delta: float) -> void:
	if machine.is_in_state(&"Leash"):
		finish_state(false)
	elif not _has_ball:
		_has_ball = _dog.run_to(ball.position.x - NOSE, delta)
		ball.visible = not _has_ball
	elif _dog.run_to(_dog.home, delta):
		_has_ball = false
		finish_state()
