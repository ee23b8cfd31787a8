class_name DuelMove
extends State
## One of the boss's moves: wind up, strike, recover, and end as Landed or Missed. The exports make each one different.

@export var damage := 15

@export_group("Seconds")
@export var wind_up := 0.8
@export var strike := 0.15
@export var recovery := 0.8

@export_group("Danger zone")
@export var radius := 2.0
## The radius of a safe spot in the middle.
@export var hole := 0.0
@export_range(0.0, 360.0, 1.0, "degrees") var arc := 360.0
## The zone is centred on the rival, or as near as this distance from the boss allows.
@export var reach := 0.0
## How far the boss, and the zone, travel during the strike.
@export var dash := 0.0

var has_landed := false
var center := Vector3.ZERO
var heading := Vector3.BACK

var _boss: DuelFighter

@onready var _strike: State = $Strike


func _setup() -> void:
	_boss = agent as DuelFighter


func _enter() -> void:
	# The aim is fixed from here on, so the mark on the floor tells the truth.
	has_landed = false
	heading = _boss.aim
	center = _boss.position + heading * minf(reach, _boss.distance)
	_boss.facing = heading


func _physics_update(delta: float) -> void:
	if not _strike.is_active():
		return
	var step := heading * dash / strike * delta
	center += step
	_boss.move(step)
	if not has_landed and covers(_boss.rival.position):
		has_landed = _boss.rival.take_hit(damage, _boss.aim)


func _save() -> Variant:
	return [has_landed, center, heading]


func _load(saved: Variant) -> void:
	has_landed = saved[0]
	center = saved[1]
	heading = saved[2]


func covers(point: Vector3) -> bool:
	var offset := point - center
	return offset.length() >= hole and offset.length() <= radius and rad_to_deg(heading.angle_to(offset)) <= arc / 2.0
