extends "res://tests/kit/chart_case.gd"
## Which transition fires: `enabled`, `priority`, `force`, `cooldown`, `weight`, and their expressions.


func test_a_disabled_transition_is_not_there():
	build("A B")
	var transition := route("A", "B", "go", {enabled = false})
	check(not begin().send_event("go"))
	check("is disabled" in machine.explain_event("go"))
	transition.enabled = true
	check(machine.send_event("go"))


func test_the_highest_priority_wins_however_far_it_is_and_goes_ahead_of_handlers_and_deferral():
	build("P(A) B C", FullProbe)
	route("A", "B", "hit", {priority = 1.0})
	route("", "C", "hit", {priority = 2.0})
	state("A").deferred_events = ["hit"]
	on("A", "event", func(): return true)
	check("lost to priority 2" in begin().explain_event("hit"))
	machine.send_event("hit")
	check_leaves("C")
	check_equal(state("A").events, [])


func test_force_asks_no_state():
	build("A B C", FullProbe)
	route("A", "B", "die", {force = true})
	for each in ["A", "B"]:
		on(each, "can_exit", func(): return false)
	check(not begin().can_change_state_to("B"))
	check(machine.send_event("die"))
	check(not machine.change_state("C"))
	check(machine.force_state_change("C", 3))
	check_equal(state("C").state_entry_data, 3)
	check(machine.can_change_state_to("A"))
	check_journal("-A +B -B +C")


func test_a_cooldown_outlasts_states_and_saves_but_not_a_start():
	build("A B")
	var dash := route("A", "B", "dash", {cooldown = 1.0})
	begin().send_event("dash")
	machine.change_state("A")
	machine.advance(0.6)
	check("on cooldown for 0.4 s" in machine.explain_event("dash"))
	check_near(dash.get_cooldown_left(), 0.4, 1e-9)
	var saved := machine.save_state()
	machine.advance(0.4)
	check(machine.send_event("dash"))
	machine.load_state(saved)
	check(not machine.send_event("dash"))
	machine.start()
	check(machine.send_event("dash"))


func test_a_sleeping_machine_fires_an_automatic_transition_when_its_cooldown_ends():
	build("A B")
	route("A", "B", "", {cooldown = 10 * TICK})
	await physics_frames(1)
	begin().change_state("A")
	await physics_frames(9)
	check_leaves("A")
	await physics_frames(1)
	check_leaves("B")
	check(StateMachineTools.get_tick_count(machine) <= 2)


func test_weights_share_out_the_choices():
	_build_weighted(7)
	check("a 25% chance" in machine.explain_event("pick"))
	var picks := _picks(2000)
	check_near(picks.count("B"), 500, 70)
	check_near(picks.count("C"), 1500, 70)


func test_a_seed_or_a_save_repeats_the_choices_and_asking_draws_nothing():
	_build_weighted(7)
	var first := _picks(40)
	machine.start()
	var half := _picks(20)
	var saved := machine.save_state()
	machine.explain_event("pick")
	check_equal(half + _picks(20), first)
	machine.load_state(JSON.parse_string(JSON.stringify(saved)))
	check_equal(half + _picks(20), first)
	_build_weighted(8)
	check(_picks(40) != first)


func test_with_no_seed_the_global_generator_gives_one_and_only_to_a_machine_that_draws():
	var runs := []
	for each in [1, 1, 2]:
		seed(each)
		_build_weighted(0)
		runs.append(_picks(40))
	check(runs[0] == runs[1] and runs[0] != runs[2])
	seed(1)
	var next := randi()
	seed(1)
	run("A")
	check_equal(randi(), next)


func test_random_functions_in_expressions_use_the_machines_generator():
	build("A B")
	machine.choice_seed = 3
	var guard := "randf() < 0.5 and randi_range(2, 4) in [2, 3, 4] and randi() >= 0 and randfn(0, 1) < 9"
	route("A", "B", "pick", {guard = guard + " and abs(randf_range(4.0, 6.0) - 5.0) <= 1.0"})
	var saved := begin().save_state()
	var first := _picks(60)
	randomize()
	machine.load_state(saved)
	machine.explain_event("pick")
	check_equal(_picks(60), first)
	check(first.count("B") in range(15, 46))


func test_computed_priorities_are_utility_ai():
	build("Idle Eat Sleep")
	machine.initial_values = {hunger = 0.2, fatigue = 0.1}
	route("", "Eat", "", {priority_expression = "hunger"})
	route("", "Sleep", "", {priority_expression = "fatigue + 1.0 - health / 10.0"})
	begin()
	ticks(3)
	check_leaves("Eat")
	machine.blackboard.set_value("fatigue", 0.3)
	check_journal("-Eat +Sleep")
	machine.blackboard.set_value("hunger", 0.5)
	agent.health = 1
	await physics_frames(3)
	check_journal("-Sleep +Eat -Eat +Sleep")


func test_a_delay_is_read_when_it_starts_and_a_cooldown_when_it_fires():
	build("A B")
	machine.initial_values = {span = 1.0}
	var transition := route("A", "B", "", {delay_expression = "span", cooldown_expression = "span * 2"})
	begin().blackboard.set_value("span", 3.0)
	machine.advance(1.0)
	check_leaves("B")
	check_equal(transition.get_cooldown_left(), 6.0)


func test_a_computed_weight_of_zero_rules_a_transition_out():
	build("A B")
	route("A", "B", "go", {weight_expression = "health - 10"})
	check(not begin().send_event("go"))
	agent.health = 11
	check(machine.send_event("go"))


func test_a_bad_number_is_one_error_and_changes_nothing():
	run("A B")
	var transition := route("A", "B", "go")
	for property in ["weight", "cooldown", "priority", "delay"]:
		for number in [-1.0, NAN]:
			expect_error([str(transition.get_path()), property, "0 or more"])
			transition.set(property, number)
			check_equal(transition.get(property), 0.0)
	check(machine.send_event("go"))


func test_an_expression_that_gives_a_bad_number_is_one_error():
	for property in ["weight", "cooldown", "priority", "delay"]:
		for text in ["-1", "NAN", '"many"', "true", "null"]:
			run("A B")
			var transition := route("A", "B", "go", {property + "_expression": text})
			expect_error([str(transition.get_path()), "`%s`" % text, "a number, 0 or more"])
			for attempt in 3:
				check_equal(machine.send_event("go"), property == "cooldown")
				check(machine.change_state("A"))


func test_validate_checks_these_expressions_too():
	build("A B")
	route("A", "B", "go", {weight_expression = "helth"})
	route("A", "B", "other", {priority_expression = "1 +"})
	var problems := "\n".join(machine.validate())
	check('Did you mean "health"?' in problems and "bad expression `1 +`" in problems, problems)


func test_weighted_transitions_do_not_hide_each_other():
	_build_weighted(1)
	check_equal(machine.validate(), PackedStringArray())


func test_the_graph_labels_them():
	build("A B")
	route("A", "B", "go", {priority = 2.0, force = true, cooldown = 0.5, weight_expression = "health"})
	var labels: PackedStringArray = StateMachineTools.describe(machine).transitions[0].settings
	check_equal(", ".join(labels), "forced, priority 2, weight (health), cooldown 0.5 s")


func _build_weighted(choice_seed):
	build("A B C")
	machine.choice_seed = choice_seed
	route("A", "B", "pick", {weight = 1.0})
	route("A", "C", "pick", {weight = 3.0})
	begin()


func _picks(count) -> String:
	var picks := ""
	for each in count:
		machine.send_event("pick")
		picks += machine.current_state
		machine.change_state("A")
	return picks


func test_add_transition_takes_a_second_on_an_event_if_the_first_can_lose():
	build("A B C")
	for property in ["weight", "cooldown", "priority"]:
		machine.add_transition("A", "B", property).set(property, 1.0)
		check(machine.add_transition("A", "C", property) != null, property)
