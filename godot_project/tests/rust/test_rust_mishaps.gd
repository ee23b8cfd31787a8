extends "res://tests/rust/robot_case.gd"
## Panics, wrong agents and borrowed agents.


func test_a_panic_ends_only_its_own_hook():
	var hooks := ["+Drive", "Drive.physics", "Drive.event", "-Drive"]
	for hook in hooks:
		run_flat()
		agent.panic_in = hook
		_expect_panic(hook, "Drive")
		machine.push_state("Drive")
		machine.advance(TICK)
		machine.send_event("pop")
		machine.change_state("Boot")
		check_journal("-Boot %s +Boot" % " ".join(hooks.filter(func(other): return other != hook)))


func test_a_panic_in_the_shared_pass_spares_the_other_machines():
	for i in 3:
		run_flat().change_state("Drive")
		if i == 1:
			agent.panic_in = "Drive.physics"
			_expect_panic("Drive.physics", "Drive")
	journal.clear()
	await physics_frames(1)
	check_journal("Drive.physics Drive.physics")


func test_a_guard_that_panics_is_false():
	Robot.attach_chart(build_robot())
	begin()
	_expect_panic("a guard", "")
	check(not machine.send_event("bad_guard"))
	check(machine.send_event("switch.off"))


func test_a_rust_state_may_free_its_agent_as_its_last_act():
	run_flat().send_event_after(TICK, "free")
	await physics_frames(2)
	check(not is_instance_valid(agent))


func test_queue_free_exits_rust_states_with_their_agent():
	run_flat()
	agent.queue_free()
	await process_frames(2)
	check_journal("-Boot")


func test_an_agent_of_the_wrong_type():
	for is_attached in [true, false]:
		build("" if is_attached else "A", null)
		if is_attached:
			Robot.attach_flat(machine)
		else:
			state("A").rust_type = "Boot"
		check_equal(machine.validate().size(), 1)
		expect_error([str(get_path()), "Machine", "Boot", "Robot"])
		begin()
		check(not machine.is_running())


func test_the_agent_cannot_be_swapped_for_one_of_the_wrong_type():
	run_flat()
	expect_machine_error(["Robot"])
	machine.agent = self
	machine.change_state("Drive")
	check_journal("-Boot +Drive")


func test_an_unknown_rust_type_suggests_the_likely_one():
	build("A", null)
	state("A").rust_type = "Drvie"
	expect_error(["Drvie", "Drive"])
	begin()
	check(not machine.is_running())


func test_a_rust_target_that_the_machine_lacks():
	begin(build_robot("Boot"))
	expect_machine_error(["Drive"])
	machine.send_event("drive")
	check_journal("")


func test_a_request_from_a_borrowed_agent_waits_for_the_end_of_the_frame():
	run_flat()
	agent.change_while_borrowed("Tally")
	check_journal("asked")
	await process_frames(1)
	check_journal("-Boot Tally=1")


func test_a_request_from_a_lent_agent_runs_at_once():
	run_flat()
	agent.change_while_lent("Drive")
	agent.advance_while_lent()
	check_journal("-Boot +Drive asked Drive.physics")


func test_a_signal_from_a_borrowed_agent_waits_too():
	run_flat().send_event("listen")
	machine.auto_advance = false
	agent.emit_while_borrowed()
	await process_frames(1)
	check_journal("emitted -Boot +Drive fast")


func test_advance_from_a_borrowed_agent_says_what_to_do():
	run_flat()
	expect_machine_error(["lend"])
	agent.advance_while_borrowed()


func _expect_panic(place, state_name):
	expect_error("deliberate, in " + place)
	expect_machine_error([state_name, "carries on"])


func test_nodes_can_be_made_however_many_classes_rust_has_used():
	Robot.learn_class_names(range(2000).map(func(index): return "Class%d" % index))
	for type in ["StateMachine", "State", "StateTransition"]:
		var node: Node = ClassDB.instantiate(type)
		check_equal(node.get_class(), type)
		node.free()
