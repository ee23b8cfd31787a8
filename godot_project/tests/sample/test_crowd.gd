extends "sample_case.gd"


func test_ten_thousand_sheep_run_rust_states_with_no_state_nodes_and_are_all_drawn() -> void:
	var scene := open("res://gallery/crowd/crowd.tscn")
	var flock: Flock = scene.get_node("Flock")
	await physics_frames(30)
	var states := flock.get_children().map(func(sheep): return sheep.get_child(0).current_state)
	check_equal(Array(flock.census()), [states.count(&"Graze"), states.count(&"Wander"), states.count(&"Flee")])
	check(0 not in flock.census())
	check_equal([states.size(), flock.multimesh.instance_count], [10000, 10000])
	check_equal(flock.find_children("*", "State", true, false), [])
	check(scene.get_node("%TickCost").text.to_float() > 0.0)
	var fleeing := flock.census()[2]
	await tap(&"primary")
	check(flock.census()[2] > fleeing + 1000, "a bark scares a sixth of the field")


func test_a_scared_sheep_runs_away_then_goes_home_and_grazes() -> void:
	var flock := Flock.new()
	flock.size = 1
	add_child(flock)
	var states := watch(flock.get_child(0).get_child(0))
	flock.scare(Vector2(-50.0, 0.0), 45.0)
	check_equal(states, [])
	flock.scare(Vector2(-40.0, 0.0), 45.0)
	await seconds(0.25)
	check(flock.position_of(0).x > 25.0)
	while states.size() < 3:
		await physics_frames(1)
	check_equal(states, [&"Flee", &"Wander", &"Graze"])
	check_near(flock.position_of(0).length(), 14.0, 0.01)
