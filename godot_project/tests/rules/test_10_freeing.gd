extends "res://tests/kit/chart_case.gd"
## Rule 10: what runs when a scene is freed.


func test_queue_free_exits_each_state_once_while_the_scene_is_whole():
	build("P:parallel(L(L1) R)")
	var before := Node.new()
	var after := Node.new()
	agent.add_child(before)
	agent.move_child(before, 0)
	agent.add_child(after)
	begin()
	var ids := [before.get_instance_id(), after.get_instance_id(), state("R").get_instance_id()]
	on("P", "exit", func(): note(ids.all(is_instance_id_valid)))
	agent.queue_free()
	await process_frames(2)
	check_journal("-R -L1 -L -P true")


func test_queue_free_of_the_machine_alone_exits():
	run("A(B)")
	machine.queue_free()
	await process_frames(2)
	check_journal("-B -A")


func test_queue_free_of_a_distant_ancestor_exits():
	build("A(B)")
	var level := Node.new()
	level.add_child(agent)
	add_child(level)
	level.queue_free()
	await process_frames(2)
	check_journal("+A +B -B -A")


func test_the_agent_can_be_read_in_that_last_exit():
	run("A")
	on("A", "exit", func(): note(state("A").agent.health))
	agent.queue_free()
	await process_frames(2)
	check_journal("-A 10")


func test_a_request_in_that_last_exit_enters_nothing():
	run("A B")
	var load_hooked := machine.load_state.bind(machine.save_state(), true)
	once("A", "exit", in_turn([machine.change_state.bind("B"), machine.start, load_hooked]))
	agent.queue_free()
	await process_frames(2)
	check_journal("-A")


func test_free_calls_nothing_on_a_half_freed_scene():
	for is_pooled in [false, true]:
		build("A(B) C")
		var sibling := Node.new()
		agent.add_child(sibling)
		begin()
		var ids := [sibling.get_instance_id(), state("B").get_instance_id(), state("C").get_instance_id()]
		var whole := []
		for state_name in ["A", "B"]:
			on(state_name, "exit", func(): whole.append(ids.all(is_instance_id_valid)))
		if is_pooled:
			remove_child(agent)
		agent.free()
		await physics_frames(2)
		check(not whole.has(false))
		check(" ".join(journal) in ["", "-B -A"], str(journal))


func test_a_scene_change_and_quitting_leave_no_error_or_leak():
	var game := GodotProcess.new(godot_arguments("res://tests/rules/change_scene_and_quit.tscn"))
	check_equal(game.finish(), ["entered Walk", "entered Walk", "quitting"])


## Godot crashes on the same call if it is not deferred, from a plain node's `_exit_tree` too.
func test_the_exit_of_a_deleted_agent_may_defer_a_scene_change():
	var tree := get_tree()
	var ending := PackedScene.new()
	ending.pack(keep(Timer.new()))
	var level := Node.new()
	build("A")
	agent.add_to_group("enemies")
	on("A", "exit", func(): tree.change_scene_to_packed.call_deferred(ending))
	level.add_child(agent)
	tree.root.add_child(level)
	tree.current_scene = level
	agent.queue_free()
	await process_frames(4)
	check_journal("+A -A")
	check(tree.current_scene is Timer and not is_instance_valid(level))
	tree.unload_current_scene()
