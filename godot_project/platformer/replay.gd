class_name Replay
extends Node
## Presses real keys, tick by tick. A step is `[ticks, action, action, ...]`: what to hold, and for how long.

signal ticked

## A run through the level that gathers every gem.
const WINNING_RUN: Array[Array] = [
	[20],
	[32, &"move_right"],
	[4],
	[2, &"pick"],
	[44],
	[16, &"move_right"],
	[60, &"move_right", &"jump"],
	[40, &"move_right"],
	[60, &"move_right", &"jump"],
	[40, &"move_right"],
	[4],
	[60, &"jump"],
	[40],
	[60, &"jump"],
	[40],
	[24, &"move_right"],
	[4],
	[2, &"pick"],
	[44],
	[58, &"move_right", &"jump"],
	[40, &"move_right"],
	[4],
	[2, &"pick"],
	[44],
	[60, &"move_right", &"jump"],
	[110, &"move_right"],
	[20],
]

var _held: Array = []


func _init() -> void:
	# Keys change at the end of a tick, so the next tick sees them as it would a person's.
	process_physics_priority = 1000


func _physics_process(_delta: float) -> void:
	ticked.emit()


func _exit_tree() -> void:
	_hold([])


## Await this to wait for the last step.
func play(steps: Array) -> void:
	await ticked
	for step: Array in steps:
		_hold(step.slice(1))
		for tick: int in step[0]:
			await ticked
	_hold([])


func _hold(actions: Array) -> void:
	for action: StringName in _held + actions:
		if (action in actions) != (action in _held):
			var key := InputMap.action_get_events(action)[0].duplicate() as InputEventKey
			key.pressed = action in actions
			Input.parse_input_event(key)
	_held = actions
	Input.flush_buffered_events()
