extends Node2D
## Cars that drive along this node's x axis, and wait at the line unless the machine is in one of `open_in`.

const CAR := preload("art/car.svg")
const COLORS: Array[Color] = [Color("f2685f"), Color("ffb84d"), Color("6fb7f0"), Color("fff3dc"), Color("3fc7b0")]
const CAR_COUNT := 3
const SPEED := 220.0
const STOP_LINE := -154.0
const SPACING := 84.0

@export var machine: StateMachine
@export var open_in: Array[StringName] = []
@export var half_length := 700.0

## The leading car is first.
var _cars: Array[Sprite2D] = []


func _ready() -> void:
	for index in CAR_COUNT:
		var car := Sprite2D.new()
		car.texture = CAR
		car.scale = Vector2(0.5, 0.5)
		car.modulate = COLORS.pick_random()
		car.position = Vector2(STOP_LINE - index * SPACING * randf_range(2.0, 2.5), 32.0)
		add_child(car)
		_cars.append(car)


func _physics_process(delta: float) -> void:
	if not machine.auto_advance:
		return
	var is_open := open_in.any(machine.is_in_state)
	var limit := INF
	for car in _cars:
		if not is_open and car.position.x <= STOP_LINE:
			limit = minf(limit, STOP_LINE)
		car.position.x = minf(car.position.x + SPEED * delta, limit)
		limit = car.position.x - SPACING
	if _cars[0].position.x > half_length:
		_cars[0].position.x = minf(limit, -half_length - randf() * SPEED)
		_cars.append(_cars.pop_front())
