extends "res://tests/kit/chart_case.gd"
## Rule 9: reparenting and pools.


func test_reparenting_the_agent_changes_nothing():
	run("A B", FullProbe)
	machine.change_state("B")
	machine.advance(1.0)
	journal.clear()
	show_hooks(["setup"])
	var vehicle := Node.new()
	add_child(vehicle)
	agent.reparent(vehicle)
	check_journal("")
	check_equal(state("B").time_in_state, 1.0)
	check_equal(machine.previous_state, &"A")
	await physics_frames(3)
	check(state("B").time_in_state > 1.0, "it still ticks")


func test_reparenting_from_a_hook_changes_nothing():
	run("A X(Y)")
	var vehicle := Node.new()
	add_child(vehicle)
	on("X", "enter", agent.reparent.bind(vehicle))
	machine.change_state("X")
	check_journal("-A +X +Y")
	machine.change_state("A")
	check_journal("-Y -X +A")


func test_out_of_the_tree_it_sleeps_and_keeps_its_state():
	build("A B", FullProbe)
	route("A", "B", "", {delay = 4 * TICK})
	begin()
	remove_child(agent)
	show_hooks(["physics", "update"])
	await physics_frames(8)
	check_journal("")
	check(machine.is_running())
	check_leaves("A")
	check_equal(state("A").time_in_state, 0.0)
	show_hooks([])
	add_child(agent)
	await physics_frames(2)
	check_journal("")
	await physics_frames(4)
	check_journal("-A +B")


func test_requests_wait_for_its_return():
	build("A B C")
	route("B", "C", "go")
	begin()
	remove_child(agent)
	check(machine.change_state("B"))
	check(machine.send_event("go"))
	check_journal("")
	for state_name in ["B", "C"]:
		on(state_name, "enter", func(): note(state(state_name).is_inside_tree()))
	add_child(agent)
	check_journal("-A +B true -B +C true")


func test_a_pool_can_restart_it_while_it_is_out():
	run("A B")
	machine.change_state("B")
	journal.clear()
	remove_child(agent)
	machine.start()
	add_child(agent)
	check_journal("-B +A")


func test_a_guard_that_turned_true_meanwhile_fires_on_its_return():
	build("A B")
	machine.initial_values = {go = false}
	route("A", "B", "", {guard = "go"})
	begin()
	remove_child(agent)
	machine.blackboard.set_value("go", true)
	check_journal("")
	add_child(agent)
	await physics_frames(2)
	check_journal("-A +B")


func test_a_hook_may_return_its_agent_to_a_pool():
	run("A Dead Fresh")
	on("Dead", "enter", in_turn([remove_child.bind(agent), machine.change_state.bind("Fresh")]))
	machine.change_state("Dead")
	check_journal("-A +Dead")
	add_child(agent)
	check_journal("-Dead +Fresh")


func test_asking_for_ready_again_does_not_restart_it():
	run("A B")
	machine.change_state("B")
	journal.clear()
	remove_child(agent)
	agent.propagate_call("request_ready")
	add_child(agent)
	check_journal("")
