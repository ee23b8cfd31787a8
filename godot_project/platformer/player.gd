class_name Player
extends CharacterBody2D
## The body that the states in `states/` control. `rust/sample/src/player` is the same player in Rust.

## How long before landing a press of jump still counts, in seconds.
const JUMP_BUFFER := 0.15

@export var speed := 5000.0
@export var jump_velocity := 300.0

@onready var sprite: AnimatedSprite2D = $Sprite
@onready var reach: Area2D = $Reach
@onready var machine: StateMachine = $StateMachine


func _physics_process(delta: float) -> void:
	if Input.is_action_just_pressed(&"jump"):
		machine.buffer_event(JUMP_BUFFER, &"jump")
	# `auto_advance` is off, so the state runs exactly here: before gravity and the tick's one move.
	machine.advance(delta)

	var was_in_air := not is_on_floor()
	if was_in_air:
		velocity += get_gravity() * delta
	move_and_slide()

	# A buffered event is offered again when the state changes, and a drop from a ledge changes none.
	if was_in_air and is_on_floor() and machine.current_state in [&"Idle", &"Run"]:
		machine.restart_state(machine.current_state)


func face(direction: float) -> void:
	if direction != 0.0:
		sprite.flip_h = direction < 0.0
