extends "res://tests/files/chart_case.gd"
## XState's machines in the engine. The core's tests compare their steps with XState's own.

## This node is the agent, and these are for its guards.
var is_angry := false
var patience := 1500


func test_the_manuals_chest_opens() -> void:
	var machine := run("res://tests/docs/chart_files/chest.json")
	check_equal(machine.validate(), PackedStringArray())
	machine.send_event("open")
	machine.blackboard.set_value("hasKey", true)
	check(not machine.send_event("open.wide"))
	machine.send_event("open")
	machine.advance(0.499)
	check_equal(machine.current_state, &"opening")
	machine.advance(0.001)
	check_equal([actions, machine.is_running()], [[[&"play_sound", "rattle"], &"give_loot"], false])


func test_a_named_guard_is_a_property_a_method_or_a_callable() -> void:
	var states := {
		"calm": {"always": {"guard": "is_angry", "target": "angry"}},
		"angry": {"on": {"hit": {"guard": {"type": "hits_harder", "params": {"than": 3}}, "target": "hurt"}}},
		"hurt": {"always": {"guard": "has healed", "target": "calm"}},
	}
	var machine := run(_machine(states), {"has healed": func(): return not is_angry})
	check_equal(machine.validate(), PackedStringArray())
	machine.auto_advance = true
	is_angry = true
	await physics_frames(1)
	set_meta("strength", 3)
	check(not machine.send_event("hit"))
	set_meta("strength", 4)
	machine.send_event("hit")
	await physics_frames(2)
	check_equal(machine.current_state, &"hurt")
	is_angry = false
	await physics_frames(1)
	check_equal(machine.current_state, &"calm")


func test_a_named_delay_is_in_milliseconds() -> void:
	var machine := run(_machine({"waiting": {"after": {"patience": "gone"}}, "gone": {}}))
	machine.advance(1.499)
	check_equal(machine.current_state, &"waiting")
	machine.advance(0.001)
	check_equal(machine.current_state, &"gone")


func test_an_always_that_changes_nothing_rests_until_the_next_event() -> void:
	var rule := {"always": {"guard": "is_angry", "target": ".raging"}}
	var machine := run(_machine({"calm": {}, "raging": {"entry": "roar"}}, rule))
	is_angry = true
	for tick in 3:
		machine.advance(0.1)
	check_equal(actions, [&"roar", &"roar"], "as in XState, it takes one idle step to find that out")


func test_a_save_holds_a_timer_and_a_history() -> void:
	var inner := {"a": {"after": {"300": "b"}}, "b": {}, "back": {"type": "history"}}
	var path := _machine(
		{"on": {"initial": "a", "states": inner, "after": {"1000": "off"}}, "off": {"on": {"go": "on.back"}}}
	)
	var machine := run(path)
	machine.advance(0.5)
	var copy := prepare(path)
	check_equal(copy.load_state(JSON.parse_string(JSON.stringify(machine.save_state()))), OK)
	copy.advance(0.5)
	check_equal(copy.current_state, &"off")
	copy.send_event("go")
	check_equal(copy.current_state, &"b")


func test_what_cannot_run_or_be_found_is_named() -> void:
	check_problem(prepare(_machine({"a": {"invoke": {"src": "fetch"}}})).validate(), [".json:5", '"invoke"'])
	var typo := prepare(_machine({"a": {"on": {"e": {"guard": "is_angy"}}}}))
	check_problem(typo.validate(), ['"is_angy"', 'Did you mean "is_angry"?'])


func hits_harder(params: Dictionary) -> bool:
	return get_meta("strength") > params.than


func _machine(states: Dictionary, more := {}) -> String:
	return write(JSON.stringify({"initial": states.keys()[0], "states": states}.merged(more), "\t", false), "json")
