extends Node3D
## The duel's boss as a careful user would write it with no addon. The numbers are those of `boss.tscn`.

signal state_changed(to: TwinState)

const Twin := preload("res://bench/twin_boss.gd")
const MAX_HEALTH: int = 300
const BODY_RADIUS: float = 1.2


class TwinState:
	extends Node
	var boss: Twin

	func enter() -> void:
		pass

	func physics_update(_delta: float) -> void:
		pass


class Pause:
	extends TwinState
	var seconds: float
	var next: TwinState
	var _left: float

	func enter() -> void:
		_left = seconds

	func physics_update(delta: float) -> void:
		_left -= delta
		if _left <= 0.0:
			boss.change_state(next)


class Hunt:
	extends TwinState
	var speed: float
	var moves: Array[Move] = []

	func physics_update(delta: float) -> void:
		var distance := boss.distance
		var total := 0.0
		var picked: Move = null
		for move in moves:
			if boss.clock >= move.ready_at and distance > move.nearest and distance < move.farthest:
				var weight := move.weight + move.weight_per_metre * distance
				total += weight
				if randf() * total <= weight:
					picked = move
		if picked:
			boss.change_state(picked)
			return
		boss.facing = boss.aim
		if distance > 2.2:
			boss.move(boss.aim * speed * delta)


class Move:
	extends TwinState
	var nearest: float = -1.0
	var farthest: float = INF
	var cooldown: float
	var weight: float
	var weight_per_metre: float = 0.0
	var wind_up: float = 0.8
	var strike: float = 0.15
	var recovery: float = 0.8
	var radius: float
	var hole: float = 0.0
	var arc: float = 360.0
	var reach: float = 0.0
	var dash: float = 0.0
	var if_landed: TwinState
	var if_missed: TwinState
	var ready_at: float = 0.0
	var _time: float
	var _has_landed: bool
	var _center: Vector3
	var _heading: Vector3

	func enter() -> void:
		ready_at = boss.clock + cooldown
		_time = 0.0
		_has_landed = false
		_heading = boss.aim
		_center = boss.position + _heading * minf(reach, boss.distance)
		boss.facing = _heading

	func physics_update(delta: float) -> void:
		_time += delta
		if _time < wind_up:
			return
		if _time < wind_up + strike:
			var step := _heading * dash / strike * delta
			_center += step
			boss.move(step)
			if not _has_landed and _covers(boss.rival.position):
				_has_landed = boss.rival.take_hit(15, boss.aim)
		elif _time >= wind_up + strike + recovery:
			boss.change_state(if_landed if _has_landed else if_missed)

	func _covers(point: Vector3) -> bool:
		var offset := point - _center
		var length := offset.length()
		return length >= hole and length <= radius and rad_to_deg(_heading.angle_to(offset)) <= arc / 2.0


var rival: DuelFighter
var health: int = MAX_HEALTH
var clock: float = 0.0
var facing := Vector3.BACK
var aim: Vector3:
	get:
		return position.direction_to(rival.position)
var distance: float:
	get:
		return position.distance_to(rival.position)

var _active: TwinState
var _waiting: TwinState
var _roar: TwinState
var _victory: TwinState
var _is_calm: bool = true
var _won_for: float = 0.0


func _ready() -> void:
	_waiting = _add(Pause.new(), {seconds = 1.5, next = _add_calm_states()})
	_roar = _add(Pause.new(), {seconds = 1.0, next = _add_enraged_states()})
	_victory = _add(TwinState.new(), {})
	change_state(_waiting)


func _physics_process(delta: float) -> void:
	clock += delta
	if _active != _waiting and _active != _victory:
		_won_for = _won_for + delta if rival.health == 0 else 0.0
		if _is_calm and health <= MAX_HEALTH * 0.6:
			_is_calm = false
			change_state(_roar)
		elif _won_for >= 0.8:
			change_state(_victory)
	_active.physics_update(delta)
	rotation.y = lerp_angle(rotation.y, atan2(facing.x, facing.z), DuelFighter.TURN_RATE * delta)


func change_state(to: TwinState) -> void:
	_active = to
	to.enter()
	state_changed.emit(to)


func move(step: Vector3) -> void:
	position = (position + step).limit_length(DuelFighter.ARENA_RADIUS - BODY_RADIUS)


func _add(state: TwinState, settings: Dictionary) -> TwinState:
	state.boss = self
	for key: StringName in settings:
		state.set(key, settings[key])
	get_child(0).add_child(state)
	return state


func _add_move(hunt: Hunt, rest: TwinState, choice: Dictionary, shape: Dictionary) -> Move:
	hunt.moves.append(_add(Move.new(), choice.merged(shape).merged({if_landed = rest, if_missed = rest})))
	return hunt.moves[-1]


func _add_calm_states() -> TwinState:
	var hunt: Hunt = _add(Hunt.new(), {speed = 2.4})
	var rest := _add(Pause.new(), {seconds = 0.5, next = hunt})
	_add_move(hunt, rest, {farthest = 3.4, cooldown = 2.5, weight = 3.0}, {wind_up = 0.75, radius = 3.8, arc = 200.0})
	var slam := {wind_up = 0.9, recovery = 1.1, radius = 2.2, reach = 2.8}
	slam.if_landed = _add(Pause.new(), {seconds = 1.0, next = rest})
	_add_move(hunt, rest, {farthest = 4.5, cooldown = 4.0, weight = 2.0}, slam)
	var charge := {wind_up = 0.9, strike = 0.5, recovery = 0.3, radius = 1.8, dash = 9.0}
	charge.if_missed = _add(Pause.new(), {seconds = 2.0, next = rest})
	_add_move(hunt, rest, {nearest = 4.5, cooldown = 7.0, weight = 2.0}, charge)
	return rest


func _add_enraged_states() -> TwinState:
	var hunt: Hunt = _add(Hunt.new(), {speed = 3.4})
	var rest := _add(Pause.new(), {seconds = 0.25, next = hunt})
	var slam := {wind_up = 0.7, recovery = 1.0, radius = 2.4, reach = 2.8}
	var sweep := {wind_up = 0.55, recovery = 0.3, radius = 4.0, arc = 240.0}
	sweep.if_missed = _add_move(hunt, rest, {farthest = 4.5, cooldown = 4.0, weight = 1.0}, slam)
	_add_move(hunt, rest, {farthest = 3.4, cooldown = 3.0, weight = 3.0}, sweep)
	var charge := {wind_up = 0.65, strike = 0.4, recovery = 0.7, radius = 1.8, dash = 9.0}
	_add_move(hunt, rest, {nearest = 4.5, cooldown = 5.0, weight = 2.0}, charge)
	var eruption := {wind_up = 0.7, recovery = 0.5, radius = 2.4, reach = 16.0}
	_add_move(hunt, rest, {cooldown = 3.5, weight_per_metre = 1.0 / 3.0}, eruption)
	var quake := {wind_up = 1.1, recovery = 1.2, radius = 9.0, hole = 2.2}
	_add_move(hunt, rest, {farthest = 7.0, cooldown = 8.0, weight = 2.0}, quake)
	return rest
