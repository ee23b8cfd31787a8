extends Node2D
## The dog's effect on the flock, and the figures on screen. The sheep are in `rust/sample/src/crowd`.

const PERSONAL_SPACE := 45.0
const BARK_RADIUS := 220.0
## How much of each new measurement goes into the figure shown.
const SMOOTHING := 0.05

var _watched := 0
var _tick_began := 0
var _tick_ms := 0.0

@onready var _flock: Flock = $Flock
@onready var _dog: Node2D = $Sheepdog
@onready var _counts: Array[Label] = [%Grazing, %Wandering, %Fleeing]


func _ready() -> void:
	# Any sheep will do for the overlay, as long as no panel hides it.
	while _watched < _flock.size - 1 and _flock.position_of(_watched).distance_to(_dog.position) > BARK_RADIUS:
		_watched += 1
	(%Overlay as StateMachineOverlay).machine = _flock.get_child(_watched).get_child(0)
	get_tree().physics_frame.connect(_begin_tick)


# This node's priority is 1, so the machines' shared pass is over by now.
func _physics_process(_delta: float) -> void:
	_flock.scare(_dog.position, PERSONAL_SPACE)
	if _tick_began > 0:
		_tick_ms = lerpf(_tick_ms, (Time.get_ticks_usec() - _tick_began) / 1000.0, SMOOTHING)


func _process(_delta: float) -> void:
	var census := _flock.census()
	for pose in census.size():
		_counts[pose].text = str(census[pose])
	(%TickCost as Label).text = "%.2f ms" % _tick_ms
	(%FrameCost as Label).text = "%.1f ms" % (1000.0 / Engine.get_frames_per_second())
	($Marker as Node2D).position = _flock.position_of(_watched)


func bark() -> void:
	_flock.scare(_dog.position, BARK_RADIUS)


func _begin_tick() -> void:
	_tick_began = Time.get_ticks_usec()
