extends "res://tests/saves/busy_case.gd"
## What a save holds, and how it is loaded.


func test_the_machine_that_was_saved_goes_on_as_expected():
	busy_save()
	check_busy_future()


func test_a_save_loads_into_another_machine_silently():
	var saved := busy_save()
	begin(build_busy())
	machine.state_changed.connect(func(_from, to): journal.append_array([] if machine.has_meta("loaded") else [to]))
	state("Reel").entered.connect(note.bind("entered"))
	check_equal(machine.load_state(saved), OK)
	machine.set_meta("loaded", true)
	check_busy_future()


func test_a_save_loads_again_and_again():
	var saved := busy_save()
	for i in 3:
		check_busy_future()
		check_equal(machine.load_state(saved), OK)


func test_a_save_survives_every_way_of_storing_it():
	var saved := busy_save()
	var copies := [
		bytes_to_var(var_to_bytes(saved)),
		str_to_var(var_to_str(saved)),
		JSON.to_native(JSON.parse_string(JSON.stringify(JSON.from_native(saved)))),
	]
	for copy in copies:
		begin(build_busy())
		check_equal(machine.load_state(copy), OK)
		check_busy_future()
	begin(build_busy())
	check_equal(machine.load_state(JSON.parse_string(JSON.stringify(saved))), OK)
	check_busy_future(7.0)


func test_plain_json_keeps_times_exact_after_a_year():
	build("A B")
	route("A", "B", "go")
	begin()
	machine.advance(365.0 * 86400.0)
	ticks(7)
	machine.send_event_after(0.5, "go")
	var age := state("A").time_in_state
	check_equal(machine.load_state(JSON.parse_string(JSON.stringify(machine.save_state()))), OK)
	check_near(state("A").time_in_state, age, 1e-6)
	ticks(29)
	check_leaves("A")
	ticks(1)
	check_leaves("B")


func test_a_save_and_the_game_share_nothing():
	run("A", FullProbe)
	var bag := [[1]]
	var packed := PackedInt32Array([1])
	state("A").memory = bag
	machine.blackboard.set_value("bag", bag)
	machine.blackboard.set_value("packed", [packed])
	machine.send_event_after(1.0, "late", bag)
	var saved := machine.save_state()
	var before := var_to_str(saved)
	bag[0].append(2)
	packed.append(2)
	check_equal(var_to_str(saved), before, "after play")
	machine.load_state(saved)
	machine.advance(1.0)
	for loaded in [state("A").memory, machine.blackboard.get_value("bag"), state("A").events[0][1]]:
		check_equal(loaded, [[1]])
		loaded[0].append(3)
	check_equal(var_to_str(saved), before, "after a load and more play")


func test_typed_containers_keep_their_types():
	run("A")
	var path: Array[Vector2] = [Vector2.ONE]
	machine.blackboard.set_value("path", path)
	machine.load_state(machine.save_state())
	check(machine.blackboard.get_value("path").is_same_typed(path))


func test_a_value_that_cannot_be_saved_is_named_and_left_out():
	run("Keeper", FullProbe)
	machine.blackboard.set_value("gold", 7)
	machine.blackboard.set_value("enemy", {nearest = [agent]})
	state("Keeper").memory = note
	machine.send_event_after(1.0, "parcel", agent)
	for part in ["enemy", "Keeper", "parcel"]:
		expect_warning(part)
	var saved := machine.save_state()
	check(not "Object(" in var_to_str(saved) and not "Callable" in var_to_str(saved))
	machine.blackboard.set_value("gold", 0)
	check_equal(machine.load_state(saved), OK)
	check_equal(machine.blackboard.get_value("gold"), 7)


func test_a_value_that_contains_itself_is_named():
	run("A")
	var loop := []
	loop.append_array([loop, loop])
	machine.blackboard.set_value("loop", loop)
	expect_warning("loop")
	machine.save_state()
	loop.clear()


func test_with_run_hooks_the_old_states_exit_and_the_saved_ones_enter():
	var saved := busy_save()
	begin(build_busy())
	show_hooks(["resume"])
	on("Reel", "enter", func(): note(machine.blackboard.get_value("gold")))
	check_equal(machine.load_state(saved, true), OK)
	check_journal("-Hall -Home +Hurt +Reel 7")
	check_busy_future()


func test_a_silent_load_runs_load_then_resume_then_emits_loaded():
	run("A B(B1)", FullProbe)
	machine.change_state("B")
	state("A").memory = 1
	var saved := machine.save_state()
	machine.change_state("A")
	journal.clear()
	show_hooks(["resume"])
	on("A", "load", note.bind("load"))
	machine.loaded.connect(note.bind("loaded"))
	machine.load_state(saved)
	check_journal("load B.resume B1.resume loaded")


func test_loading_from_the_agents_ready_enters_no_initial_state():
	var saved := busy_save()
	build_busy()
	agent.set_script(preload("res://tests/saves/loading_agent.gd"))
	agent.saved = saved
	on("Vault", "setup", func(): state("Vault").memory = "from _setup")
	add_child(agent)
	check_equal(agent.result, OK)
	check_busy_future()


func test_loading_before_the_tree_and_with_autostart_off():
	var saved := busy_save()
	for autostart in [true, false]:
		build_busy().autostart = autostart
		check_equal(machine.load_state(saved), OK)
		add_child(agent)
		check_busy_future()


func test_a_stopped_or_finished_machine_is_saved_as_such():
	run("A End:final")
	machine.change_state("End")
	var finished := machine.save_state()
	machine.start()
	machine.stop()
	var stopped := machine.save_state()
	for row in [[finished, "End"], [stopped, ""]]:
		machine.start()
		check_equal(machine.load_state(row[0]), OK)
		check(not machine.is_running())
		check_leaves(row[1])


func test_requests_that_wait_in_a_pool_are_saved():
	run("A B")
	remove_child(agent)
	machine.change_state("B", 7)
	var saved := machine.save_state()
	run("A B")
	on("B", "enter", func(): note(state("B").event_data))
	machine.load_state(saved)
	ticks(1)
	check_journal("-A +B 7")


func test_a_save_made_in_a_hook_loads():
	run("A Checkpoint(Inner)")
	var saves := []
	on("Checkpoint", "enter", func(): saves.append(machine.save_state()))
	machine.state_changed.connect(func(_from, _to): saves.append(machine.save_state()), CONNECT_ONE_SHOT)
	machine.change_state("Checkpoint")
	for saved in saves:
		machine.change_state("A")
		check_equal(machine.load_state(saved), OK)
		check_leaves("Inner")


func test_a_load_in_a_hook_waits_for_the_transition():
	run("A Dead(Inner)")
	on("Dead", "enter", machine.load_state.bind(machine.save_state()))
	machine.change_state("Dead")
	check_journal("-A +Dead +Inner")
	check_leaves("A")


func test_a_delayed_events_id_still_cancels_it_after_a_load():
	run("A")
	watch()
	var id := machine.send_event_after(1.0, "cancelled")
	machine.load_state(machine.save_state())
	machine.send_event_after(1.0, "kept")
	machine.cancel_event(id)
	machine.advance(1.0)
	check_journal("?kept")


func test_a_shared_board_is_saved_by_itself():
	build("A")
	var board := StateBlackboard.new()
	machine.blackboard = board
	begin()
	await physics_frames(1)
	board.set_value("alarm", 1, 5 * TICK)
	var saves := [machine.save_state(), board.save_values()]
	board.set_value("alarm", 2)
	board.set_value("extra", 2)
	machine.load_state(saves[0])
	check_equal(board.get_value("alarm"), 2)
	await physics_frames(3)
	check_equal(board.load_values(JSON.parse_string(JSON.stringify(saves[1]))), OK)
	await physics_frames(4)
	check_equal([board.keys(), board.get_value("alarm")], [[&"alarm"], 1.0])
	await physics_frames(1)
	check_equal(board.keys(), [])


func test_a_delay_that_is_over_but_vetoed_survives_plain_json():
	build("A B", FullProbe)
	route("A", "B", "", {delay = 1.0})
	on("B", "can_enter", func(): return false)
	begin().advance(2.0)
	check_equal(machine.load_state(JSON.parse_string(JSON.stringify(machine.save_state()))), OK)
	state("B").reactions.clear()
	ticks(1)
	check_journal("-A +B")
