extends "res://tests/rust/robot_case.gd"
## The same features, from the chart of `Robot.attach_fighter`.

var player: AnimationPlayer


func test_choices_animations_and_entries():
	_run_fighter()
	machine.send_event("pick", 4)
	check_journal("+Lunge 4 New pick")
	check_equal(String(player.current_animation), "lunge")
	machine.push_state("Rest")
	machine.pop_state()
	check_journal("+Lunge 4 Popped")
	await process_frames(10)
	check_leaves("Rest")
	check("on cooldown" in machine.explain_event("pick"))


func test_force_and_priority_pass_a_veto_and_a_handler():
	for event in ["give_up", "die"]:
		_run_fighter()
		agent.is_locked = true
		machine.change_state("Lunge")
		check(not machine.can_change_state_to("Rest"))
		machine.send_event(event)
		check_leaves("Rest")


func test_a_signal_finishes_it_and_a_snapshot_repeats_its_draws():
	_run_fighter()
	machine.change_state("Lunge")
	agent.take_snapshot()
	machine.send_event("roll")
	agent.restore_snapshot()
	machine.send_event("roll")
	machine.send_event("roll")
	check(journal[-3] == journal[-2] and journal[-2] != journal[-1], str(journal))
	machine.restart_state("Lunge")
	agent.renamed.emit()
	check_leaves("Rest")


func _run_fighter():
	Robot.attach_fighter(build_robot())
	player = AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("lunge", Animation.new())
	player.get_animation("lunge").length = 0.1
	agent.add_child(player)
	machine.state_animator = player
	begin()
