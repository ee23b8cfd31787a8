extends "res://tests/support/test_case.gd"


func test_the_hero_walks_dashes_and_stops() -> void:
	var hero: Sprite2D = preload("hero.tscn").instantiate()
	var states := []
	hero.get_node("StateMachine").state_changed.connect(func(_from, to): states.append(to))
	add_child(hero)
	var start := hero.position
	await _key(KEY_RIGHT, true, 31)
	check_near(hero.position - start, Vector2(100.0, 0.0), 4.0)
	await _key(KEY_SPACE, true, 1)
	check_equal(hero.modulate, Color.GOLD)
	await _key(KEY_SPACE, false, 1)
	await _key(KEY_RIGHT, false, 30)
	check_near(hero.position - start, Vector2(280.0, 0.0), 20.0)
	check_equal(hero.modulate, Color.WHITE)
	check_equal(states, [&"Idle", &"Walk", &"Dash", &"Idle"])


func _key(code: Key, pressed: bool, ticks: int) -> void:
	var event := InputEventKey.new()
	event.keycode = code
	event.pressed = pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	await physics_frames(ticks)
