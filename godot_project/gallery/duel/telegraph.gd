extends MeshInstance3D
## Draws a move's danger zone on the floor, filling it as the wind-up runs out. It only watches the states.

const SHARD_TRIES := 200

@export var move: DuelMove
@export var wind_up: State
@export var strike: State
@export var shards: CPUParticles3D

@onready var _paint := material_override.duplicate() as ShaderMaterial


func _ready() -> void:
	# Each move has a shape of its own.
	material_override = _paint
	for measure: String in ["radius", "hole", "arc", "dash"]:
		_paint.set_shader_parameter(measure, move.get(measure))


func _process(_delta: float) -> void:
	visible = wind_up.is_active() or strike.is_active()
	if wind_up.is_active():
		position = move.center
		rotation.y = atan2(move.heading.x, move.heading.z)
	if visible:
		_paint.set_shader_parameter(&"fill", wind_up.time_in_state / move.wind_up)
		_paint.set_shader_parameter(&"is_striking", strike.is_active())


func _throw_shards() -> void:
	var points: PackedVector3Array = []
	for attempt in SHARD_TRIES:
		var point := move.center + Vector3(randf_range(-1.0, 1.0), 0.0, randf_range(-1.0, 1.0)) * move.radius
		if move.covers(point):
			point += move.heading * move.dash * randf()
			points.append(point.limit_length(DuelFighter.ARENA_RADIUS))
	shards.emission_points = points
	shards.restart()
