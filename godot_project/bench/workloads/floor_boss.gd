extends "res://bench/workloads/handwritten_boss.gd"
## The boss's floor: the twin, which also makes the engine calls that the chart and its scripts make in each tick.


class Asking:
	extends Twin
	var max_health: int = MAX_HEALTH
	var _value: Variant

	func _physics_process(delta: float) -> void:
		var agent: Object = self
		var state: Object = _active
		# This stands for `advance`, and the reads for the guards of Calm and Fight.
		_value = get_instance_id()
		if _is_calm:
			_value = agent.health
			_value = agent.max_health
		_value = agent.rival.health
		if _active is Move:
			# This stands for `is_active`. While a move recovers, two guards look for `has_landed` on the agent first.
			_value = _active.get_instance_id()
			if state._time > state.wind_up:
				for guard in 2:
					_value = agent.get(&"has_landed")
					_value = state._has_landed
		super(delta)


func build_agent() -> Node:
	return Asking.new()
