extends "res://tests/kit/chart_case.gd"
## StateTransition and `add_transition`, on events.


func test_the_first_in_tree_order_whose_guard_holds_wins():
	build("A B C D")
	route("A", "B", "go", {guard = "false"})
	route("A", "C", "go", {guard = "true"})
	route("A", "D", "go")
	begin()
	machine.send_event("go")
	check_journal("-A +C")


func test_a_childs_transition_beats_its_parents_which_beats_any_state():
	build("P(A B) C D")
	route("", "D", "go")
	route("P", "C", "go")
	route("A", "B", "go")
	begin()
	for i in 3:
		machine.send_event("go")
	check_journal("-A +B -B -P +C -C +D")


func test_an_event_matches_whole_dotted_words():
	build("A")
	label(route("A", "", "hit"), "hit")
	label(route("A", "", "heal.big"), "big")
	begin()
	watch()
	for event in ["hit", "hit.fire", "hit.fire.blue", "hitch", "Hit", "heal", "heal.big.x", "heal.bigger"]:
		machine.send_event(event)
	check_journal("!hit !hit !hit ?hitch ?Hit ?heal !big ?heal.bigger")


func test_with_no_target_only_taken_fires_with_the_data():
	build("A")
	route("A", "", "go").taken.connect(note)
	begin()
	watch()
	check(machine.send_event("go", 7))
	check_journal("7")


func test_an_active_target_is_left_alone():
	build("P(A B)")
	label(route("A", "A", "self"), "self")
	label(route("A", "P", "up"), "up")
	begin()
	watch()
	check(machine.send_event("self"))
	check(machine.send_event("up"))
	check_journal("!self !up")


func test_reenter_exits_an_active_target():
	build("P(A B)")
	label(route("B", "B", "self", {reenter = true}), "self")
	route("B", "P", "up", {reenter = true})
	begin()
	machine.change_state("B")
	machine.send_event("self")
	check_journal("-A +B -B !self +B")
	machine.send_event("up")
	check_journal("-B -P +P +A")


func test_a_source_is_exited_to_reach_its_descendant_only_with_reenter():
	build("P(A B C)")
	route("P", "B", "keep")
	route("P", "C", "again", {reenter = true})
	begin()
	machine.send_event("keep")
	check_journal("-A +B")
	machine.send_event("again")
	check_journal("-B -P +P +C")


func test_any_state_with_reenter_restarts_its_target():
	build("Idle Hurt")
	route("", "Hurt", "hit", {reenter = true})
	begin()
	machine.send_event("hit")
	machine.send_event("hit")
	check_journal("-Idle +Hurt -Hurt +Hurt")


func test_of_two_regions_that_both_leave_the_first_wins():
	build("P:parallel(L R) X Y")
	route("L", "X", "go")
	route("R", "Y", "go")
	begin()
	machine.send_event("go")
	check_journal("-R -L -P +X")


func test_an_any_state_transition_fires_once_for_all_regions():
	build("P:parallel(L R)")
	label(route("", "", "go"), "go")
	begin()
	machine.send_event("go")
	check_journal("!go")


func test_add_transition_works_outside_the_tree_and_returns_the_node():
	build("A B C")
	var transition := machine.add_transition("A", "B", "go")
	check_equal([transition.get_parent(), transition.target, transition.event], [state("A"), state("B"), &"go"])
	check(machine.add_transition("", "C", "panic").get_parent() == machine)
	label(transition, "go")
	begin()
	machine.send_event("go")
	machine.send_event("panic")
	check_journal("-A !go +B -B +C")


func test_add_transition_with_a_callable_guard():
	run("A B C")
	machine.add_transition("A", "B", "go", agent.is_hurt)
	var automatic := machine.add_transition("B", "C", &"", func(): return agent.health <= 0)
	check(automatic.guard_callable.is_valid())
	check(not machine.send_event("go"))
	agent.health = 5
	check(machine.send_event("go"))
	agent.health = 0
	await physics_frames(1)
	check_journal("-A +B -B +C")


func test_add_transition_refuses_a_route_that_could_never_fire():
	run("A B C")
	machine.add_transition("A", "B", "go")
	for i in 2:
		expect_machine_error(["go", "guard"])
	check(machine.add_transition("A", "C", "go") == null)
	check(machine.add_transition("A", "C", "go", agent.is_hurt) == null)
	check_equal(state("A").get_child_count(), 1)


func test_add_transition_accepts_a_route_behind_a_guard_or_a_delay():
	build("A B C")
	machine.add_transition("A", "B", "guarded", agent.is_hurt)
	machine.add_transition("A", "B", "delayed").delay = 1.0
	machine.add_transition("A", "B")
	machine.add_transition("B", "A", "elsewhere")
	for event in ["guarded", "delayed", "", "elsewhere"]:
		check(machine.add_transition("A", "C", event) != null, event)


func test_add_transition_works_from_setup_and_from_the_agents_ready():
	build("A B C", FullProbe)
	on("A", "setup", machine.add_transition.bind("A", "B", "go"))
	agent.ready.connect(machine.add_transition.bind("B", "C", "go"))
	begin()
	machine.send_event("go")
	machine.send_event("go")
	check_journal("-A +B -B +C")


func test_a_callable_guard_and_an_expression_must_both_hold():
	build("A B")
	route("A", "B", "go", {guard = "event_data", guard_callable = agent.is_hurt})
	begin()
	check(not machine.send_event("go", true))
	agent.health = 1
	check(not machine.send_event("go", false))
	check(machine.send_event("go", true))


func test_a_callable_guard_whose_object_is_freed_is_false_and_reported_once():
	build("A B")
	var judge := Node.new()
	machine.add_transition("A", "B", &"", judge.is_inside_tree)
	begin()
	judge.free()
	expect_machine_error([])
	ticks(5)
	check_journal("")
