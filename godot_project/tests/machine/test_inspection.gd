extends "res://tests/kit/chart_case.gd"
## `validate`, `get_trace` and `explain_event`.


func test_a_correct_machine_has_no_problems_in_or_out_of_the_tree():
	build("A(Back:deep A1 A2) P:parallel(L R) End:final")
	route("A", "P", "go", {guard = "health > 0"})
	route("P", "End", "", {delay = 1.0})
	route("A1", "A2", "next")
	check_equal(machine.validate(), PackedStringArray())
	check_journal("")
	begin()
	check_equal(machine.validate(), PackedStringArray())


func test_validate_gives_every_problem_at_once_with_its_place():
	build("A(A1) B C D")
	state("A").initial_state = state("B")
	route("B", "A", "go", {guard = "health >"}).name = "BadGuard"
	route("C", "", "go", {target = state("X", make("X"))}).name = "Foreign"
	route("D", "A", "go", {guard = 'In("Nowhere")'}).name = "BadIn"
	var problems := Array(machine.validate())
	for parts in [["A", "initial"], ["B/BadGuard"], ["C/Foreign", "target"], ["D/BadIn", "Nowhere"]]:
		check(problems.any(func(text): return parts.all(text.contains)), "%s in %s" % [parts, problems])


func test_the_trace_has_recent_steps_in_order():
	build("A B")
	route("A", "B", "go")
	begin()
	machine.advance(1.0)
	machine.send_event("go")
	machine.advance(0.5)
	machine.send_event("odd")
	machine.change_state("A")
	var steps := machine.get_trace().slice(-3)
	var facts := steps.map(func(step): return [step.time, step.event, step.to])
	check_equal(facts, [[1.0, &"go", &"B"], [1.5, &"odd", &""], [1.5, &"", &"A"]])
	check_equal([steps[0].from, steps[2].from], [&"A", &"B"])
	check_equal(steps[2].index - steps[0].index, 2)
	check(steps[0].kind != steps[1].kind)


func test_the_trace_is_a_fixed_ring():
	run("A B", null)
	for i in 1000:
		machine.change_state("A" if i % 2 else "B")
	var steps := machine.get_trace()
	check_equal(steps.size(), 32)
	check_equal(steps.map(func(step): return step.index), range(steps[0].index, steps[0].index + 32))
	check_equal(steps.back().to, &"A")


func test_explain_names_the_transition_that_would_fire():
	build("Idle Running")
	route("Idle", "Running", "go")
	_check_explains("go", ["Idle", "Running"])


func test_explain_names_the_guard_that_failed_and_its_values():
	build("Idle Running")
	machine.initial_values = {stamina = 37}
	route("Idle", "Running", "go", {guard = "stamina > 50 or health > 99"})
	_check_explains("go", ["stamina > 50 or health > 99", "37", "10"])


func test_explain_names_a_state_that_would_be_asked_without_asking_it():
	build("Listening", FullProbe)
	show_hooks(["event"])
	_check_explains("go", ["Listening", "_handle_event"])


func test_explain_names_a_state_that_would_defer_it():
	build("Busy")
	state("Busy").deferred_events = ["go"]
	_check_explains("go", ["Busy", "defer"])


func test_explain_names_a_veto():
	build("Idle Locked", FullProbe)
	route("Idle", "Locked", "go")
	on("Locked", "can_enter", func(): return false)
	_check_explains("go", ["Locked", "_can_enter"])


func test_explain_says_that_nothing_listens_and_suggests_the_likely_event():
	build("Idle Running")
	route("Idle", "Running", "sprint")
	_check_explains("sprnit", ["nothing", "sprint"])


func test_explain_says_where_an_event_would_be_heard():
	build("Idle Running")
	route("Running", "Idle", "halt")
	_check_explains("halt", ["nothing", "Running"])


func test_explain_says_that_the_machine_is_not_running():
	build("Idle")
	machine.autostart = false
	_check_explains("go", ["not running"])


func _check_explains(event, parts):
	begin()
	watch()
	var trace := machine.get_trace()
	var text := machine.explain_event(event)
	check(parts.all(text.containsn), "%s in: %s" % [parts, text])
	check_journal("", "explaining changes nothing")
	check_equal(machine.get_trace(), trace)
