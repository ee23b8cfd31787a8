extends "sample_case.gd"

var scene: Node
var machine: StateMachine


func _ready() -> void:
	scene = open("res://gallery/crossroads/crossroads.tscn")
	machine = scene.get_node("StateMachine")
	machine.auto_advance = false


func test_with_two_left_on_green_it_turns_yellow_on_the_second_step_and_red_ten_later() -> void:
	_step(28)
	await process_frames(2)
	check_equal(scene.get_node("Countdown").text, "2")
	var seen := []
	for step in 42:
		_step(1)
		seen.append_array(_lit("MainLight"))
	check_equal([seen.find("Yellow") + 1, seen.find("Red") + 1, seen.rfind("Green") + 1], [2, 12, 42])


func test_one_road_is_always_red_whenever_night_falls() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 7
	var sights := {}
	for step in 3000:
		if random.randf() < (0.01 if machine.is_in_state("Day") else 0.3):
			machine.send_event("switch")
		_step(1)
		sights[",".join(_lit("MainLight")) + "/" + ",".join(_lit("SideLight"))] = true
	var kinds := sights.keys()
	kinds.sort()
	check_equal(kinds, ["/", "Green/Red", "Red/Green", "Red/Red", "Red/Yellow", "Yellow/Red"])


func test_night_flashes_and_day_resumes_where_it_was() -> void:
	_step(45)
	await tap(&"option_1")
	check(scene.get_node("Darkness").visible)
	for lamps in [["Yellow"], [], ["Yellow"]]:
		check_equal(_lit("MainLight"), lamps)
		_step(2)
	await tap(&"option_1")
	check_equal([_lit("MainLight"), _lit("SideLight")], [["Red"], ["Green"]])


func test_cars_wait_at_a_red_light() -> void:
	await tap(&"option_2")
	await seconds(3.0)
	check_equal(scene.get_node("Lanes/South").get_child(0).position.x, -154.0)
	check(scene.get_node("Lanes/East").get_child(0).position.x > 0.0)


func test_no_state_has_a_script() -> void:
	check_equal(machine.find_children("*").filter(func(node): return node.get_script() != null), [])


func _step(count: int) -> void:
	for step in count:
		scene.step()


func _lit(light: String) -> Array:
	var lamps := scene.get_node(light).get_children()
	return lamps.filter(func(lamp): return lamp.visible).map(func(lamp): return String(lamp.name))
