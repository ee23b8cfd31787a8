extends "res://tests/kit/chart_case.gd"
## Runs the examples that the manual's pages show.


func test_transitions_in_code():
	build("Patrol Chase Dead")
	agent.set_script(_example("transitions/guard"))
	begin()
	machine.send_event("noise")
	machine.advance(2.0)
	agent.health = 0
	check(not machine.send_event("noise"))
	ticks(1)
	check_journal("-Patrol +Chase -Chase +Patrol -Patrol +Dead")


func test_hierarchy_outcome():
	for row in [[3, "Open"], [2, "Alarm"]]:
		_build_with("PickLock Open Alarm", "hierarchy/pick_lock")
		machine.initial_values = {skill = row[0]}
		route("PickLock", "Open", "done")
		route("PickLock", "Alarm", "failed")
		begin().advance(1.5)
		check_leaves(row[1])


func test_hierarchy_interruption():
	build("Work(Dig Carry) Stunned")
	state("Stunned").set_script(_example("hierarchy/stunned"))
	begin().change_state("Carry")
	machine.push_state("Stunned", 0.5)
	machine.advance(0.5)
	check_journal("-Dig +Carry -Carry -Work +Work +Carry")


func test_blackboard_properties():
	_build_with("Sprint Walk", "blackboard/sprint")
	machine.initial_values = {speed = 3.0}
	check_equal(begin().blackboard.speed, 6.0)
	machine.change_state("Walk")
	check_equal(machine.blackboard.speed, 3.0)


func test_blackboard_squad():
	var squad: Node = keep(_example("blackboard/squad").new())
	squad.board.set_value("alarm", false)
	build("Calm Alert")
	route("Calm", "Alert", "", {guard = "alarm"})
	route("Alert", "Calm", "", {guard = "not alarm"})
	squad.enlist(machine)
	begin()
	squad.raise_alarm()
	check_journal("-Calm +Alert")
	await physics_frames(601)
	check_journal("-Alert +Calm")


func test_messages_to_a_group():
	var guard := begin(make("Guard", FullProbe))
	guard.get_parent().add_to_group("guards")
	_build_with("Lit", "messages/lit")
	begin().advance(3.0)
	check_equal(state("Guard", guard).events, [["blast", 25]])


func test_messages_answered():
	var asker := begin(make("Asker", FullProbe))
	_build_with("OnWatch", "messages/on_watch")
	agent.name = "Ada"
	asker.send_event_to(begin(), "who_goes_there")
	check_equal(state("Asker", asker).events, [["answer", &"Ada"]])


func test_messages_listening_and_waiting():
	_build_with("Asleep Awake Startled", "messages/asleep")
	route("Asleep", "Startled", "woken")
	state("Asleep").bell = keep(Timer.new())
	begin()
	state("Asleep").bell.timeout.emit()
	machine.advance(8.0)
	check_leaves("Startled")
	machine.start()
	machine.advance(8.0)
	check_leaves("Awake")


func test_saves():
	var slot = _example("saves/slot").new()
	var path := OS.get_temp_dir().path_join("manual_%d.save" % OS.get_process_id())
	build("Cold Brewing Ready")
	state("Brewing").set_script(_example("saves/brewing"))
	on("Ready", "enter", func(): note(state("Ready").event_data))
	begin().change_state("Brewing", 3)
	machine.advance(2.0)
	slot.save(machine, path)
	machine.restart_state("Brewing", 9)
	check_equal(slot.restore(machine, path), OK)
	DirAccess.remove_absolute(path)
	machine.advance(2.99)
	check_journal("-Cold")
	machine.advance(0.01)
	check_journal("+Ready 3")


func _example(path) -> GDScript:
	return load("res://tests/docs/%s.gd" % path)


func _build_with(outline, first_states_example):
	build(outline)
	machine.get_child(0).set_script(_example(first_states_example))
