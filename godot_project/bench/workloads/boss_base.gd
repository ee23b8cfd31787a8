extends "res://bench/workload.gd"
## The duel's boss with no art. Each starts at a place of its own, and every other one is hurt enough to be enraged.

const Prey := preload("res://bench/prey.gd")
const MAX_HEALTH: int = 300
const BODY_RADIUS: float = 1.2
const ROAR_SECONDS: float = 1.0

var prey: Prey
var count: int = 0


func _init() -> void:
	frames_per_cycle = 240
	# Moves are drawn by lot, and some miss.
	slack = 0.7


## Gives a boss its place and its rival, and says how much health it has.
func place(boss: Node3D) -> int:
	if prey == null:
		prey = Prey.new()
		boss.add_child(prey)
	count += 1
	boss.position = Vector3.BACK.rotated(Vector3.UP, count) * (count % 7)
	boss.set(&"rival", prey)
	return MAX_HEALTH if count % 2 else MAX_HEALTH >> 1


func calls_in_frames(_frames: int) -> int:
	return 100


## The blows that a hundred bosses have landed.
func calls(_machine: Node) -> int:
	return roundi(100.0 * prey.blows / count)
