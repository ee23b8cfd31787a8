extends "res://tests/support/test_case.gd"

var machine: StateMachine


func _ready() -> void:
	var sentry := preload("sentry.tscn").instantiate()
	machine = sentry.get_node("StateMachine")
	machine.auto_advance = false
	machine.choice_seed = 1
	add_child(sentry)


func test_the_sentry_searches_for_five_seconds() -> void:
	check(machine.send_event("noise"), machine.explain_event("noise"))
	machine.advance(4.9)
	check_equal(machine.current_state, &"Search")
	machine.advance(0.1)
	check_equal(machine.current_state, &"Patrol")


func test_a_search_becomes_a_chase() -> void:
	var visited := []
	machine.state_changed.connect(func(_from, to): visited.append(to))
	machine.send_event("noise")
	machine.blackboard.set_value("sees_player", true)
	for tick in 60:
		machine.advance(1.0 / 60.0)
	check_equal(visited, [&"Search", &"Chase"])


func test_the_chart_has_no_mistakes() -> void:
	check_equal(machine.validate(), PackedStringArray())
