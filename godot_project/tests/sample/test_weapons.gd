extends "sample_case.gd"

var scene: Node
var machine: StateMachine
var gun: Weapon
var action: StateMachine


func _ready() -> void:
	scene = open("res://gallery/weapons/weapons.tscn")
	machine = scene.get_node("StateMachine")
	gun = scene.get_node("Hand/Primary")
	action = machine.get_node("Primary/Action")


func test_number_keys_choose_and_q_goes_back() -> void:
	var states := watch(machine)
	for key in [&"last_weapon", &"option_2", &"option_3", &"option_4", &"option_1", &"last_weapon", &"last_weapon"]:
		await tap(key)
	check_equal(states, [&"Secondary", &"Melee", &"Grenade", &"Primary", &"Grenade", &"Primary"])
	check_equal(scene.get_node("Hand").get_children().filter(func(weapon): return weapon.visible), [gun])


func test_a_gun_cools_down_between_shots_and_reloads() -> void:
	var states := watch(action)
	await tap(&"secondary")
	check_equal(states, [], "a full gun does not reload")
	await tap(&"primary")
	await tap(&"primary")
	check_equal(gun.describe(), "5 + 18")
	await seconds(0.2)
	await tap(&"secondary")
	await tap(&"primary")
	await seconds(0.8)
	check_equal(gun.describe(), "6 + 17")
	check_equal(states, [&"CoolingDown", &"Ready", &"Reloading", &"Ready"])


func test_putting_a_gun_away_abandons_its_reload() -> void:
	gun.loaded = 1
	for key in [&"secondary", &"option_2", &"option_1"]:
		await tap(key)
	await seconds(1.0)
	check_equal(gun.describe(), "1 + 18")
	check_equal(scene.get_node("Hud/Achievement").reloads, 0)


func test_a_gun_does_nothing_once_its_ammunition_is_gone() -> void:
	var shots := []
	gun.fired.connect(shots.append.bind(true))
	await _keep_firing(12.0)
	check_equal(shots.size(), 24)
	for key in [&"option_2", &"option_1", &"secondary", &"primary"]:
		await tap(key)
	check_equal([action.current_state, gun.describe(), shots.size()], [&"Empty", "0 + 0", 24])


func test_a_dropped_gun_can_not_be_chosen() -> void:
	for key in [&"drop", &"option_1", &"last_weapon"]:
		await tap(key)
		check_equal(machine.current_state, &"Melee", key)
	check_equal(gun.describe(), "Dropped")


func test_melee_has_an_interval_and_is_never_lost() -> void:
	await tap(&"option_3")
	var states := watch(machine.get_node("Melee/Action"))
	await tap(&"drop")
	await _keep_firing(4.9)
	check_equal(states.count("Swinging"), 10)
	check_equal(machine.current_state, &"Melee")


func test_the_grenade_is_gone_after_one_throw() -> void:
	var states := watch(machine)
	for key in [&"option_4", &"primary", &"option_4", &"last_weapon"]:
		await tap(key)
	check_equal(states, [&"Grenade", &"Melee"])


func test_the_fifth_reload_unlocks_the_achievement_once() -> void:
	var achievement := scene.get_node("Hud/Achievement")
	var unlocked_at := []
	achievement.unlocked.connect(func(): unlocked_at.append(achievement.reloads))
	await _keep_firing(9.0)
	await tap(&"option_2")
	await _keep_firing(9.0)
	check_equal(achievement.reloads, 6)
	check_equal(unlocked_at, [5])


func _keep_firing(duration: float) -> void:
	for tick in roundi(duration * 60.0):
		machine.send_event("fire")
		await get_tree().physics_frame
