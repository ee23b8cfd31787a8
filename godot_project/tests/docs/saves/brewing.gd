extends State

var herbs: int = 0


func _enter() -> void:
	herbs = event_data
	_resume()


func _resume() -> void:
	await wait_in_state(maxf(5.0 - time_in_state, 0.0))
	change_state("Ready", herbs)


func _save() -> Variant:
	return herbs


func _load(saved: Variant) -> void:
	herbs = saved
