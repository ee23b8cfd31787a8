class_name DuelFighter
extends Node3D
## What the hero and the boss share: health, a rival, and a place on a round floor.

signal damaged

const ARENA_RADIUS := 8.0
const TURN_RATE := 16.0

@export var rival: DuelFighter
@export var max_health := 100
@export var body_radius := 0.4

var facing := Vector3.BACK
## The way to the rival, and how far it is. Guards read these.
var aim: Vector3:
	get:
		return position.direction_to(rival.position)
var distance: float:
	get:
		return position.distance_to(rival.position)

@onready var health := max_health
@onready var machine: StateMachine = $StateMachine


func _ready() -> void:
	facing = basis.z


func _physics_process(delta: float) -> void:
	machine.advance(delta)
	rotation.y = lerp_angle(rotation.y, atan2(facing.x, facing.z), TURN_RATE * delta)


func move(step: Vector3) -> void:
	position = (position + step).limit_length(ARENA_RADIUS - body_radius)


## Says whether the blow landed. The chart decides what else comes of it.
func take_hit(damage: int, push: Vector3) -> bool:
	if health == 0:
		return false
	health = maxi(health - damage, 0)
	damaged.emit()
	machine.send_event(&"hit", push)
	return true
