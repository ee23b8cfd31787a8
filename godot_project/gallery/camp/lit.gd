extends State
## The bomb, from the throw to the bang.

const FUSE_SECONDS := 2.0
const FLIGHT_SECONDS := 0.4
const FLIGHT_HEIGHT := 60.0

var _bomb: Node2D


func _setup() -> void:
	_bomb = agent as Node2D


func _enter() -> void:
	var landing: Vector2 = event_data
	blackboard.set_value(&"from", (machine.event_sender as Node2D).position)
	blackboard.set_value(&"landing", landing)
	# The bomb is in this group too. The message waits on its clock, so a save keeps the burning fuse.
	machine.send_event_to_group(&"blast_listeners", &"blast", landing, FUSE_SECONDS)
	_physics_update(0.0)


func _physics_update(_delta: float) -> void:
	var part := minf(time_in_state / FLIGHT_SECONDS, 1.0)
	var from: Vector2 = blackboard.get_value(&"from")
	_bomb.position = from.lerp(blackboard.get_value(&"landing"), part) + Vector2.UP * FLIGHT_HEIGHT * sin(part * PI)
