extends "res://bench/workloads/handwritten.gd"
## Each state counts three seconds down.


class Waiting:
	extends HandState
	var _seconds_left: float

	func enter() -> void:
		calls += 1
		# Just under, so that rounding does not add a tick.
		_seconds_left = 2.999

	func physics_update(delta: float) -> void:
		_seconds_left -= delta
		if _seconds_left <= 0.0:
			(get_parent() as HandMachine).change_state(&"Last" if name == &"First" else &"First")


func _init() -> void:
	frames_per_cycle = 180


func build_machine(states: int) -> Node:
	return fill(HandMachine.new(), Waiting, states)


func calls_in_frames(_frames: int) -> int:
	return 2
