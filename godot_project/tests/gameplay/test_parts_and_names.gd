extends "res://tests/kit/chart_case.gd"
## Scenes whose root is a State, and the names that an expression can use.

const Part := preload("res://tests/gameplay/part.tscn")


func test_each_copy_of_a_part_has_its_own_names_targets_and_exports():
	build("Idle")
	for each in [["Slam", 1.0], ["Jab", 0.25]]:
		var part := Part.instantiate()
		part.name = each[0]
		part.wind_up = each[1]
		machine.add_child(part)
	route("Slam", "Jab", "done.Hit")
	route("Jab", "Idle", "done.Hit")
	check_equal(machine.validate(), PackedStringArray())
	begin().change_state("Slam")
	watch()
	machine.advance(1.0)
	check_journal("-Idle Slam/WindUp>Slam/Strike")
	state("Slam").land()
	machine.advance(0.25)
	check_journal("?landed Slam/Strike>Slam/Hit Slam/Hit>Jab/WindUp Jab/WindUp>Jab/Strike")
	state("Jab").change_state("Hit")
	check_leaves("Idle")


func test_constants_enums_singletons_and_classes():
	for guard in [
		"Node.PROCESS_MODE_INHERIT == 0",
		"Node.ProcessMode.PROCESS_MODE_ALWAYS == 3",
		"Object.CONNECT_DEFERRED == 1",
		"Vector2.AXIS_Y == 1 and Vector3i.Axis.AXIS_Z == 2 and Projection.PLANE_FAR == 1",
		"KEY_A == 65 and Key.KEY_B == 66 and OK == 0 and TYPE_INT == 2 and SIDE_TOP == 1",
		"Input.MOUSE_MODE_CAPTURED == 2",
		"Engine.physics_ticks_per_second == 60 and Time.get_ticks_msec() > 0",
		"State.RESULT_FAILED == 2",
		"GameplayRules.MOST_HITS == 3 and GameplayRules.Team.BLUE == 1 and GameplayRules.doubled(2) == 4",
	]:
		_check_holds(guard)


func test_an_autoload():
	var settings := Actor.new()
	settings.name = "Settings"
	get_tree().root.add_child(settings)
	ProjectSettings.set_setting("autoload/Settings", "*res://tests/kit/actor.gd")
	_check_holds("Settings.health == 10 and not Settings.is_hurt()")
	ProjectSettings.set_setting("autoload/Settings", null)
	settings.free()


func test_the_blackboard_and_the_agent_come_before_the_state_and_the_state_before_globals():
	var script := GDScript.new()
	script.source_code = "extends State\nvar health = 1\nvar gold = 1\nconst KEY_A = 1\nfunc is_hurt(): return true"
	script.reload()
	build("A B", script)
	machine.initial_values = {gold = 2}
	route("A", "B", "go", {guard = "health == 10 and gold == 2 and KEY_A == 1 and not is_hurt()"})
	check(begin().send_event("go"))


func test_validate_finds_a_misspelt_constant():
	build("A B")
	route("A", "B", "go", {guard = "Node.PROCESS_MODE_INHERT == 0"})
	check('Did you mean "PROCESS_MODE_INHERIT"?' in " ".join(machine.validate()))


func _check_holds(guard):
	build("A B")
	route("A", "B", "go", {guard = guard})
	check_equal(machine.validate(), PackedStringArray())
	check(begin().send_event("go"), guard)
