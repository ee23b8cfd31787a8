extends "res://bench/workload.gd"
## An enemy that patrols until it is near, chases until it is in reach, and attacks for half a second.

const Runner := preload("res://bench/runner.gd")
const VALUES: Dictionary = {&"speed": 4.0, &"reach": 1.0}
const FAR: float = 10.0
const ATTACK_SECONDS: float = 0.5
## Machines differ by a tick in when they change state, so this is the usual length of a round.
const ROUND: int = 166


func _init() -> void:
	frames_per_cycle = ROUND
	slack = 0.05


func build_agent() -> Node:
	var runner := Runner.new()
	runner.distance = FAR
	return runner


## An update in each tick but those of the attack, and three changes of state.
func calls_in_frames(_frames: int) -> int:
	return ROUND - 30 + 6
