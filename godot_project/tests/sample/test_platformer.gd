extends "sample_case.gd"

const SCENE := "res://platformer/platformer.tscn"


func test_one_recording_takes_both_players_along_the_same_path_to_the_goal() -> void:
	var scripted := await _play_winning_run(false)
	var rust := await _play_winning_run(true)
	check_equal(scripted.map(func(moment): return moment[0]).count("Pick") / 30, 3, "three picks of half a second")
	check_equal(rust.size(), scripted.size())
	for tick in scripted.size():
		if not check_equal(rust[tick], scripted[tick], "tick %d" % tick):
			break


func test_the_swap_key_waits_for_the_ground_and_keeps_the_place() -> void:
	var game := open(SCENE)
	await play([[10, &"move_left"], [60, &"jump"], [5], [1, &"swap_player"], [5]])
	check(game.player is Player)
	var x: float = game.player.position.x
	await physics_frames(40)
	check(game.player is RustPlayer)
	check_near(game.player.position, Vector2(x, 0.0), 0.1)
	check(game.player.get_node("Sprite").flip_h)
	check_equal(game.get_node("%Overlay").machine, game.player.get_node("StateMachine"))
	await tap(&"swap_player")
	check(game.player is Player)


func test_falling_in_the_water_leads_back_to_the_bank() -> void:
	var game := open(SCENE)
	game.player.position = Vector2(220.0, -14.0)
	await play([[30, &"move_right"], [8]])
	check(game.player.position.y > 0.0, "fell")
	await physics_frames(30)
	check(game.player.is_on_floor())
	check_near(game.player.position, Vector2(240.0, -14.0), 5.0)
	check(not game.is_won)


func _play_winning_run(as_rust: bool) -> Array:
	var game := open(SCENE)
	if as_rust:
		game.swap_player()
	await physics_frames(5)
	check_equal(game.player is RustPlayer, as_rust)
	var path := []
	var note := func(): path.append([game.machine.current_state, game.player.position])
	get_tree().physics_frame.connect(note)
	await play(Replay.WINNING_RUN)
	get_tree().physics_frame.disconnect(note)
	check(game.is_won)
	check(game.get_node("%Banner").visible)
	check_equal(game.get_node("%GemCount").text, "3 / 3")
	game.queue_free()
	await process_frames(2)
	return path
