extends "sample_case.gd"

const SOOTHE := &"option_1"
const PLAY := &"option_2"
const TEASE := &"option_3"
const FEED := &"option_4"
const LEASH := &"option_5"
const NATURE := &"option_6"

var scene: Node
var machine: StateMachine


func _ready() -> void:
	scene = open("res://gallery/dog/dog.tscn")
	machine = scene.get_node("Dog/StateMachine")


func test_each_mood_has_states_of_its_own() -> void:
	for case in [[TEASE, &"Growling", &"Barking"], [SOOTHE, &"Yawning", &"Sleeping"], [PLAY, &"Wagging", &"Fetching"]]:
		await tap(case[0])
		check_equal(machine.current_state, case[1])
		await seconds(2.1)
		check_equal(machine.current_state, case[2])
		check_equal(scene.get_node("Dog/Sprite").animation, case[2])


func test_the_leash_and_the_mood_change_apart() -> void:
	await tap(LEASH)
	check_equal(machine.get_active_leaves(), [&"Yawning", &"Leash"])
	await tap(TEASE)
	check_equal(machine.get_active_leaves(), [&"Growling", &"Leash"])
	check(scene.get_node("Leash").visible)
	await tap(LEASH)
	check_equal(machine.get_active_leaves(), [&"Growling", &"Collar"])


func test_a_fetch_succeeds_off_the_leash_and_fails_on_it() -> void:
	var states := watch(machine)
	await tap(PLAY)
	await seconds(4.0)
	check_equal(machine.get_state("Fetching").last_result, State.RESULT_SUCCESS)
	await tap(LEASH)
	await seconds(1.5)
	check_equal(machine.get_state("Fetching").last_result, State.RESULT_FAILED)
	check_equal(states, [&"Wagging", &"Fetching", &"Wagging", &"Leash", &"Fetching", &"Growling"])


func test_deep_history_resumes_the_mood_after_a_meal() -> void:
	await tap(TEASE)
	await seconds(2.1)
	var states := watch(machine)
	await tap(FEED)
	await seconds(2.6)
	check_equal(states, [&"Eating", &"Barking"])


func test_a_call_of_nature_interrupts_anything_and_gives_it_back() -> void:
	await tap(LEASH)
	await tap(TEASE)
	await seconds(2.1)
	var states := watch(machine)
	for key in [NATURE, FEED, NATURE]:
		await tap(key)
		await seconds(2.6 if key == NATURE else 0.1)
	await seconds(2.6)
	check_equal(
		states, [&"Sniffing", &"Squatting", &"Barking", &"Eating", &"Sniffing", &"Squatting", &"Eating", &"Barking"]
	)
	check(machine.is_in_state("Leash"))


func test_a_second_call_changes_nothing_and_commands_wait_for_the_first() -> void:
	var states := watch(machine)
	for key in [NATURE, NATURE, TEASE]:
		await tap(key)
	await seconds(2.6)
	check_equal(states, [&"Sniffing", &"Squatting", &"Yawning", &"Growling"])
