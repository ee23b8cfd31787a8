extends "sample_case.gd"

const THROW := &"primary"
const CAST := &"secondary"
const METRE := 32.0

var camp: Camp
var wizard: Walker
var guards: Array


func _ready() -> void:
	_open_camp()


func _exit_tree() -> void:
	DirAccess.remove_absolute(camp.save_path)


func test_a_bomb_explodes_two_seconds_later_and_hurts_those_near() -> void:
	wizard.position = guards[0].position + Vector2.LEFT * 4.0 * METRE
	await tap(THROW)
	await seconds(1.9)
	check_equal(_states(guards), [&"Calm", &"Calm", &"Calm"])
	await seconds(0.2)
	check_equal(_states([camp.get_node("Actors/Bomb")]), [&"Exploding"])
	check_equal(_states(guards), [&"Hurt", &"Alert", &"Alert"])
	check_equal(guards.map(func(guard): return guard.machine.blackboard.get_value("health")), [2, 3, 3])


func test_the_fire_burns_out_and_the_scene_darkens_until_a_spell_lights_it() -> void:
	var lights := [camp.get_node("Actors/Campfire"), camp.get_node("Sky")]
	await seconds(19.9)
	check_equal(_states(lights), [&"Embers", &"Firelit"])
	await seconds(1.5)
	check_equal(_states(lights), [&"Out", &"Dark"])
	check(camp.get_node("Sky").color.r < 0.4)
	wizard.position = lights[0].position + Vector2.LEFT * METRE
	await tap(CAST)
	check_equal(_states(lights), [&"Burning", &"Firelit"])


func test_guards_back_away_from_a_spell_within_five_metres_and_share_an_alarm_that_expires() -> void:
	var post: Vector2 = guards[0].position
	wizard.position = post + Vector2.LEFT * 5.1 * METRE
	await tap(CAST)
	await seconds(0.6)
	check_equal(_states(guards), [&"Calm", &"Calm", &"Calm"])
	wizard.position = post + Vector2.LEFT * 4.9 * METRE
	await tap(CAST)
	check_equal(_states(guards), [&"BackingAway", &"Alert", &"Alert"])
	await seconds(5.8)
	check(guards[0].position.x > post.x + 2.0 * METRE)
	check_equal(_states(guards), [&"Alert", &"Alert", &"Alert"])
	await seconds(0.4)
	check_equal(_states(guards), [&"Calm", &"Calm", &"Calm"])


func test_a_guard_listens_only_while_it_watches() -> void:
	check_equal(wizard.cast.get_connections().size(), 4, "three guards and the fire")
	guards[0].machine.change_state("Hurt")
	check_equal(wizard.cast.get_connections().size(), 3)


func test_a_loaded_scene_has_the_same_future_as_the_saved_one() -> void:
	wizard.position = guards[0].position + Vector2.LEFT * 2.0 * METRE
	await tap(THROW)
	await tap(CAST)
	await seconds(0.2)
	camp.save_game()
	var future := await _record_future()
	check(future.any(func(moment): return "Hurt" in moment[0]), "the save holds a burning fuse")
	camp.free()
	_open_camp()
	camp.load_game()
	check_equal(guards[0].sprite.animation, &"BackingAway")
	check_equal(await _record_future(), future)


func test_guards_listen_again_after_a_load() -> void:
	wizard.position = guards[0].position + Vector2.LEFT * METRE
	for key in [&"save", CAST, &"load"]:
		await tap(key)
	check_equal(_states(guards), [&"Calm", &"Calm", &"Calm"])
	await tap(CAST)
	check_equal(guards[0].machine.current_state, &"BackingAway")


func test_loading_with_no_save_of_this_scene_says_so() -> void:
	await tap(&"load")
	check_equal(camp.get_node("%Notice").text, "There is no save to load")
	FileAccess.open(camp.save_path, FileAccess.WRITE).store_var({"Wizard": {"position": Vector2.ZERO}})
	await tap(&"load")
	check_equal(camp.get_node("%Notice").text, "There is no save to load")
	check(wizard.position != Vector2.ZERO)


func _open_camp() -> void:
	camp = open("res://gallery/camp/camp.tscn")
	camp.save_path = "user://test_camp_%d.save" % OS.get_process_id()
	wizard = camp.get_node("Actors/Wizard")
	guards = camp.get_node("Actors").get_children().filter(func(actor): return actor is CampGuard)


func _states(actors: Array) -> Array:
	return actors.map(func(actor): return actor.get_node("StateMachine").current_state)


func _record_future() -> Array:
	var actors := camp.get_node("Actors").get_children()
	var moments := []
	for moment in 60:
		await physics_frames(10)
		moments.append([_states(actors), actors.map(func(actor): return actor.position)])
	return moments
