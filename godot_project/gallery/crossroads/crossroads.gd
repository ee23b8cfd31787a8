extends Node2D
## Only the controls and the countdown. The lights themselves are the nodes under StateMachine.

const MAIN_ROAD_STATES: Array[StringName] = [&"Green", &"Yellow", &"Red"]

@onready var _machine: StateMachine = $StateMachine
@onready var _countdown: Label = $Countdown


func _process(_delta: float) -> void:
	_countdown.visible = _machine.is_in_state(&"Day")
	for timer in _machine.get_pending_timers():
		if StringName(timer["state"]) in MAIN_ROAD_STATES:
			_countdown.text = str(ceili(snappedf(timer["seconds_left"], 0.001)))


func toggle_pause() -> void:
	_machine.auto_advance = not _machine.auto_advance


## Pauses, and moves the lights on by one second of their own clock.
func step() -> void:
	_machine.auto_advance = false
	_machine.advance(1.0 / _machine.time_scale)
