extends "res://tests/rust/robot_case.gd"
## Rust states, attached in code and through `rust_type`, get all that scripted states get.


func test_states_attached_in_code_need_no_nodes():
	Robot.attach_flat(build_robot())
	watch()
	add_child(agent)
	check(machine.change_state("Drive"))
	check_journal("+Boot >Boot -Boot +Drive Boot>Drive")
	check_equal(
		[machine.get_child_count(), machine.get_state("Drive"), machine.validate()], [0, null, PackedStringArray()]
	)


func test_rust_type_mixes_with_scripts_in_both_directions():
	begin(build_robot("Boot Scripted(Drive)"))
	state("Drive").entered.connect(note.bind("entered"))
	machine.send_event("go", "Scripted")
	check_journal("-Boot +Scripted +Drive entered")
	state("Scripted").change_state("Boot")
	check_journal("-Drive -Scripted +Boot")


func test_nodes_add_to_states_attached_in_code():
	Robot.attach_flat(build_robot("Scripted"))
	machine.add_child(new_state("Drive"))
	machine.add_transition("Boot", "Scripted", "leave")
	begin()
	machine.send_event("leave")
	machine.change_state("Drive")
	check_journal("-Boot +Scripted -Scripted +Drive +Drive")


func test_every_kind_of_answer():
	run_flat()
	machine.add_transition("Boot", "Tally", "failed")
	var journals := {
		restart = "-Boot +Boot",
		push = "-Boot +Drive",
		pop = "Drive.event -Drive +Boot",
		fail = "-Boot Tally=1",
	}
	for event in journals:
		check(machine.send_event(event))
		check_journal(journals[event], event)
	machine.change_state("Boot")
	check(not machine.send_event("odd"))
	machine.send_event("revert")
	check_journal("+Boot -Boot Tally=2")


func test_setup_update_input_and_gates():
	run_flat()
	agent.is_locked = true
	check(not machine.change_state("Picky"))
	agent.is_locked = false
	machine.change_state("Picky")
	await process_frames(2)
	check_equal([journal.back(), machine.blackboard.get_value("setups")], ["Picky.update", 1])
	agent.is_locked = true
	get_viewport().push_input(InputEventKey.new())
	check_leaves("Picky")
	agent.is_locked = false
	get_viewport().push_input(InputEventKey.new())
	check_leaves("Boot")


func test_waits_and_listeners_end_with_the_state():
	run_flat()
	var ring := agent.emit_signal.bind("renamed")
	for row in [["wait", machine.advance.bind(1.0), " Drive.physics"], ["listen", ring, ""]]:
		machine.send_event(row[0])
		machine.restart_state("Boot")
		row[1].call()
		check_journal("-Boot +Boot")
		machine.send_event(row[0])
		row[1].call()
		machine.change_state("Boot")
		check_journal("-Boot +Drive fast%s -Drive +Boot" % row[2])


func test_the_blackboard_and_messages():
	var asker := begin(make("Asker", FullProbe))
	run_flat().advance(2.0)
	machine.send_event("remember")
	check_equal(machine.blackboard.get_value("age"), 2.0)
	machine.advance(1.0)
	check(not machine.blackboard.has_value("age"))
	asker.send_event_to(agent, "ask")
	check_equal(state("Asker", asker).events, [["answer", 42]])


func test_a_whole_chart_with_closures():
	Robot.attach_chart(build_robot())
	begin()
	check_leaves("Boot Tally")
	agent.fuel = 2
	await physics_frames(1)
	check_journal("-Boot !refuelled +Drive Drive.physics")
	check(not machine.send_event("reach", 1))
	check(machine.send_event("reach", 2))
	machine.send_event("switch.off")
	machine.send_event("switch.on")
	check_leaves("Drive Reaching")
	machine.send_event("wave")
	machine.event_unhandled.connect(func(event, _data): note("?" + event))
	journal.clear()
	ticks(60)
	check_journal("Drive.physics -Drive ?wave Tally=2")
	check_leaves("Parked Tally")


func test_the_three_lifetimes():
	var counts := {Tally = [], Fresh = [], Hive = []}
	for each in [run_flat(), run_flat()]:
		for state_name in counts.keys() + counts.keys():
			each.change_state(state_name)
			counts[state_name].append(int(journal.back().get_slice("=", 1)))
	check_equal(counts.Tally, [1, 2, 1, 2])
	check_equal(counts.Fresh, [1, 1, 1, 1])
	check_equal(counts.Hive, range(counts.Hive[0], counts.Hive[0] + 4))


func test_a_shared_state_can_message_a_machine_that_is_in_it_too():
	var machines := [run_flat(), run_flat()]
	for each in machines:
		each.change_state("Hive")
	var count := int(journal.back().get_slice("=", 1))
	journal.clear()
	machines[0].send_event("count", machines[1])
	check_journal("Hive=%d Hive=%d" % [count + 1, count + 2])


func test_serde_fields_go_into_saves():
	for state_name in ["Tally", "Fresh"]:
		run_flat().change_state(state_name)
		machine.send_event("count")
		var saved = JSON.parse_string(JSON.stringify(machine.save_state()))
		check_equal(run_flat().load_state(saved), OK)
		machine.send_event("count")
		check_journal(state_name + "=3")


func test_a_save_with_fields_that_cannot_be_read_changes_nothing():
	run_flat().change_state("Tally")
	var saved := machine.save_state()
	saved.data = saved.data.replace('"count":1', '"count":"many"')
	run_flat()
	expect_machine_error(["Tally"])
	check(machine.load_state(saved) != OK)
	check_leaves("Boot")


func test_a_snapshot_in_memory_rolls_back_fields_and_waits():
	run_flat().change_state("Tally")
	machine.change_state("Boot")
	machine.send_event("wait")
	agent.take_snapshot()
	journal.clear()
	for i in 2:
		machine.advance(1.0)
		machine.change_state("Tally")
		check_equal(agent.restore_snapshot(), OK)
		check_journal("-Boot +Drive fast Drive.physics -Drive Tally=2 Boot.resume")


func test_a_follower_runs_rust_hooks():
	var leader := run_flat()
	leader.change_state("Drive")
	run_flat().set_multiplayer_authority(2)
	machine.sync_state = leader.sync_state
	machine.advance(TICK)
	check_journal("-Boot +Drive")


func test_a_live_edit_keeps_a_rust_states_fields():
	begin(build_robot("Tally"))
	machine.add_child(new_state("New"))
	machine.send_event("count")
	check_journal("Tally=2")
