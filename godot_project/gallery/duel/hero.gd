class_name DuelHero
extends DuelFighter
## Turns the player's input into events. The chart decides which of them count.

## How early a press may come.
const BUFFER := 0.25

var steering := Vector3.ZERO


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	steering = Vector3(stick.x, 0.0, stick.y).normalized()
	if Input.is_action_just_pressed(&"attack"):
		machine.buffer_event(BUFFER, &"attack")
	if Input.is_action_just_pressed(&"dodge"):
		machine.clear_buffered_events(&"attack")
		machine.buffer_event(BUFFER, &"dodge", steering if steering else -aim)
	super(delta)
	# The boss is solid, and never gives way.
	move(-aim * maxf(body_radius + rival.body_radius - distance, 0.0))


func take_hit(damage: int, push: Vector3) -> bool:
	return not machine.is_in_state(&"Dodge") and super(damage, push)


func _stun(push: Vector3) -> void:
	machine.push_state(&"Stunned", push)
