extends "res://tests/kit/chart_case.gd"
## Runs each recipe of the manual.


func test_an_early_press_continues_the_combo_when_its_window_opens():
	_build_combo()
	_press_attack()
	for swing in ["Slash", "Backslash"]:
		await physics_frames(8)
		_press_attack()
		check_leaves(swing)
		await physics_frames(9)
	check_leaves("Smash")
	await physics_frames(35)
	check_journal("-Idle +Slash -Slash +Backslash -Backslash +Smash -Smash +Idle")


func test_a_press_that_is_too_early_is_forgotten():
	_build_combo()
	_press_attack()
	_press_attack()
	check_equal(agent.get_node("AnimationPlayer").current_animation, &"slash")
	await physics_frames(35)
	check_journal("-Idle +Slash -Slash +Idle")


func test_coyote_time_allows_a_late_jump_but_not_a_very_late_one():
	for row in [[3, true], [12, false]]:
		var body: CharacterBody2D = _with_box(preload("coyote.gd").new(), 0.0)
		var ledge := _with_box(StaticBody2D.new(), 20.0)
		build("Ground Air")
		machine.reparent(body)
		add_child(ledge)
		add_child(body)
		await physics_frames(20)
		check_leaves("Ground")
		ledge.free()
		await physics_frames(row[0])
		Input.action_press("jump")
		await physics_frames(2)
		Input.action_release("jump")
		check_equal(body.velocity.y < 0.0, row[1])
		check_leaves("Air")
		body.free()


func test_a_dash_goes_its_way_and_then_cools_down():
	build("Walk Dash")
	state("Dash").set_script(preload("dash.gd"))
	var dasher: Node2D = preload("dasher.gd").new()
	machine.reparent(dasher)
	add_child(dasher)
	check(dasher.dash(Vector2.LEFT))
	ticks(59)
	check_near(dasher.position, Vector2(-120.0, 0.0), 10.01)
	check(not dasher.dash(Vector2.LEFT))
	ticks(1)
	check(dasher.dash(Vector2.LEFT))


func test_a_stun_returns_to_what_it_interrupted():
	_build_victim()
	machine.change_state("Cast")
	agent.take_hit(0.5)
	ticks(29)
	check_leaves("Stunned")
	ticks(1)
	check_leaves("Cast")


func test_a_veto_refuses_the_stun_but_not_death():
	_build_victim()
	machine.change_state("Cast")
	on("Cast", "can_exit", func(): return false)
	agent.take_hit(0.5)
	agent.take_hit(0.5)
	check_leaves("Cast")
	agent.take_hit(0.5)
	check_leaves("Dead")


func test_a_jump_is_not_made_again_after_a_stun():
	build("Jump Stunned")
	state("Jump").set_script(preload("jump.gd"))
	var body := CharacterBody2D.new()
	machine.reparent(body)
	add_child(body)
	check_equal(body.velocity.y, -300.0)
	body.velocity.y = 50.0
	machine.push_state("Stunned")
	machine.pop_state()
	check_leaves("Jump")
	check_equal(body.velocity.y, 50.0)


func test_the_boss_picks_by_weight_range_phase_and_cooldown():
	build("Calm(Choose Bite Spit) Enraged(Choose Claw Firestorm)")
	agent.set_script(preload("boss.gd"))
	machine.choice_seed = 1
	begin().advance(400.0)
	check_near(journal.count("+Bite"), 300, 35)
	check_near(journal.count("+Spit"), 100, 35)
	agent.distance = 5.0
	journal.clear()
	machine.advance(20.0)
	check_equal([journal.count("+Bite"), journal.count("+Spit")], [0, 20])
	agent.health = 50
	ticks(1)
	check(machine.is_in_state("Enraged"))
	journal.clear()
	machine.advance(100.0)
	check_near(journal.count("+Firestorm"), 9, 1)


func test_the_villager_does_what_scores_highest():
	build("Think Eat Sleep Wander")
	agent.set_script(preload("villager.gd"))
	begin()
	for row in [[0.1, 0.3, "Wander"], [0.5, 0.6, "Eat"], [0.5, 0.9, "Sleep"]]:
		agent.hunger = row[0]
		agent.tiredness = row[1]
		machine.advance(2.0)
		check_leaves(row[2])


func test_each_copy_of_a_part_has_its_own_time_and_outcome():
	build("Idle Dazed")
	agent.set_script(preload("mage.gd"))
	begin()
	agent.learn("Spark", 0.5)
	agent.learn("Meteor", 3.0)
	machine.send_event("spark")
	machine.advance(0.5)
	check_leaves("Idle")
	machine.send_event("meteor")
	machine.advance(2.5)
	check_leaves("Meteor/Chant")
	machine.send_event("hit")
	check_leaves("Dazed")


func _build_combo() -> void:
	build("Idle Slash Backslash Smash")
	var library := AnimationLibrary.new()
	for swing in ["slash", "backslash", "smash"]:
		var animation := Animation.new()
		animation.length = 0.5
		library.add_animation(swing, animation)
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	agent.add_child(player, true)
	agent.set_script(preload("combo.gd"))
	begin()


func _press_attack() -> void:
	var event := InputEventAction.new()
	event.action = "attack"
	event.pressed = true
	get_viewport().push_input(event)


func _build_victim() -> void:
	build("Alive(Walk Cast) Stunned Dead", FullProbe)
	state("Stunned").set_script(preload("stunned.gd"))
	agent.set_script(preload("victim.gd"))
	begin()


func _with_box(body: PhysicsBody2D, y: float) -> PhysicsBody2D:
	var box := CollisionShape2D.new()
	box.shape = RectangleShape2D.new()
	body.add_child(box)
	body.position.y = y
	return body
