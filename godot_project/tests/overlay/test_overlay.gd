extends "res://tests/support/test_case.gd"

var _machine := StateMachine.new()
var _overlay := StateMachineOverlay.new()


func _ready() -> void:
	for path: String in ["Ground", "Ground/Idle", "跳ぶ [b]"]:
		var state := State.new()
		state.name = path.get_file()
		(_machine.get_node("Ground") if "/" in path else _machine).add_child(state)
	_machine.add_transition("Idle", "跳ぶ [b]", "jump")
	_overlay.machine = _machine
	_overlay.step_count = 2
	add_child(_machine)
	add_child(_overlay)


func _shown() -> Array:
	await process_frames(2)
	var labels := _overlay.find_children("*", "Label", true, false).filter(func(label): return label.visible)
	return labels.map(func(label): return label.text)


func test_it_shows_the_active_states_and_the_latest_steps() -> void:
	check_equal(await _shown(), ["Ground › Idle", "Start: Idle"])
	_machine.send_event("jump")
	_machine.send_event("jmup")
	check_equal(await _shown(), ["跳ぶ [b]", "jmup ignored\nIdle » 跳ぶ [b]  (jump)"])


func test_it_outlives_its_machine() -> void:
	_overlay.step_count = 0
	_machine.stop()
	check_equal(await _shown(), ["Stopped"])
	_machine.start()
	await _shown()
	_machine.free()
	check_equal(await _shown(), ["No machine"])
