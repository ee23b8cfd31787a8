extends "sample_case.gd"

const Bot := preload("duel_bot.gd")
const Keys := preload("duel_keys.gd")

var scene: Node
var hero: DuelHero
var boss: DuelFighter


func test_the_recorded_win_shows_every_move_and_all_that_the_hero_can_do() -> void:
	_open_duel()
	var changes := _changes(hero.machine)
	var boss_states := watch(boss.machine)
	var journal := await _replay(Keys.WIN)
	check_equal([hero.machine.current_state, boss.machine.current_state], [&"Salute", &"Dead"])
	check_equal([scene.get_node("Hud/Won").visible, scene.get_node("Hud/Lost").visible], [true, false])
	for move in ["Sweep", "Slam", "Charge"]:
		check(StringName("Fight/Calm/%s/Strike" % move) in boss_states, move)
	for move in ["Sweep", "Slam", "Charge", "Eruption", "Quake"]:
		check(StringName("Fight/Enraged/%s/Strike" % move) in boss_states, "enraged " + move)
	for state in [&"Roar", &"Dizzy", &"Gloat"]:
		check(state in boss_states, state)
	for change in ["Slash>Backslash", "Backslash>Smash", "Smash>Ready", ">Tuck", ">Flail", "Flail>"]:
		check(changes.any(func(seen): return change in seen), change)
	check(journal.any(func(line): return "Run Slash" in line), "a swing on the run")


func test_the_recorded_loss_ends_with_the_hero_dead() -> void:
	_open_duel()
	await _replay(Keys.LOSS)
	check(hero.machine.is_in_state("Dead"))
	check_equal(boss.machine.current_state, &"Victory")
	check_equal([scene.get_node("Hud/Won").visible, scene.get_node("Hud/Lost").visible], [false, true])


func test_a_save_and_load_at_every_tick_changes_nothing_in_the_win() -> void:
	await _check_same_with_loads(Keys.WIN)


func test_a_save_and_load_at_every_tick_changes_nothing_in_the_loss() -> void:
	await _check_same_with_loads(Keys.LOSS)


## With DUEL_RECORD set to a path, this also writes the keys of both fights there.
func test_a_careful_player_wins_and_a_reckless_one_loses() -> void:
	var recordings := []
	for lapse_every in [5, 1]:
		_open_duel()
		var bot := Bot.new()
		bot.lapse_every = lapse_every
		scene.add_child(bot)
		await bot.fight(hero)
		check_equal(hero.health > 0, lapse_every > 1)
		recordings.append(" ".join(bot.words))
		scene.queue_free()
		await process_frames(2)
	if OS.has_environment("DUEL_RECORD"):
		FileAccess.open(OS.get_environment("DUEL_RECORD"), FileAccess.WRITE).store_string("\n".join(recordings))


func test_an_early_press_waits_for_the_window_and_cuts_the_swing_short() -> void:
	_open_duel()
	await play([[1, &"attack"], [4], [1, &"attack"], [6]])
	check(hero.machine.is_in_state("Slash"))
	await physics_frames(4)
	check(hero.machine.is_in_state("Backslash"))
	check_equal(hero.get_node("ArmsPlayer").current_animation, &"backslash")
	check_equal(hero.get_node("LegsPlayer").current_animation, &"stand")


func test_a_dodge_cancels_a_swing_avoids_a_blow_and_cools_down() -> void:
	_open_duel()
	await play([[3, &"attack"], [2, &"dodge"]])
	check(not hero.take_hit(10, Vector3.LEFT))
	await play([[24], [2, &"dodge"]])
	check_equal(hero.machine.get_active_leaves(), [&"Stand", &"Ready"])
	await play([[30], [2, &"dodge"]])
	check(hero.machine.is_in_state("Dodge"))


func test_a_stun_pushes_the_hero_back_and_breaks_the_combo() -> void:
	_open_duel()
	var start := hero.position
	await tap(&"attack")
	hero.take_hit(10, Vector3.LEFT)
	check_equal(hero.machine.get_pushed_states(), [&"Stunned"])
	await seconds(0.5)
	check_equal(hero.machine.get_active_leaves(), [&"Stand", &"Ready"])
	check_near(hero.position, start + Vector3.LEFT * 1.7, 0.15)


func test_only_death_interrupts_the_third_swing() -> void:
	_open_duel()
	hero.machine.change_state("Smash")
	hero.take_hit(10, Vector3.LEFT)
	await tap(&"dodge")
	check(hero.machine.is_in_state("Smash"))
	hero.take_hit(hero.health, Vector3.LEFT)
	check(hero.machine.is_in_state("Dead"))


func _open_duel() -> void:
	scene = load("res://gallery/duel/duel.tscn").instantiate()
	hero = scene.get_node("Hero")
	boss = scene.get_node("Boss")
	boss.get_node("StateMachine").choice_seed = Keys.SEED
	add_child(scene)


func _changes(machine: StateMachine) -> Array:
	var changes := []
	machine.state_changed.connect(func(from, to): changes.append("%s>%s" % [from, to]))
	return changes


## Returns a line for each tick, with both fighters' states, health and places.
func _replay(words: String, loads_every_tick := false) -> Array:
	var journal := []
	var replay := Replay.new()
	scene.add_child(replay)
	replay.ticked.connect(_end_tick.bind(journal, loads_every_tick))
	await replay.play(Keys.steps(words) + [[120]])
	return journal


func _end_tick(journal: Array, loads: bool) -> void:
	var line := ""
	for fighter in [hero, boss]:
		if loads and fighter.machine.load_state(fighter.machine.save_state()) != OK:
			line += "refused "
		line += "%s %d %s " % [" ".join(fighter.machine.get_active_leaves()), fighter.health, fighter.position]
	journal.append(line)


func _check_same_with_loads(words: String) -> void:
	allow_seconds(180)
	var journals := []
	for loads in [false, true]:
		_open_duel()
		journals.append(await _replay(words, loads))
		scene.queue_free()
		await process_frames(2)
	for tick in journals[0].size():
		if not check_equal(journals[1][tick], journals[0][tick], "tick %d" % tick):
			return
