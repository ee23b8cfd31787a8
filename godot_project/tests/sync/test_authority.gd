extends "res://tests/kit/chart_case.gd"
## Whose word counts, and states that arrive early.


func test_a_machine_follows_when_its_synchronizer_is_another_peers():
	build("A B")
	var synchronizer := _synchronize(2)
	begin()
	check(not machine.change_state("B"))
	machine.sync_state = _bytes("A B", "B")
	check(not machine.change_state("A"))
	synchronizer.set_multiplayer_authority(1)
	check(machine.change_state("A"))


func test_a_machine_leads_when_its_synchronizer_is_this_peers():
	build("A B")
	agent.set_multiplayer_authority(2)
	_synchronize(1)
	check(begin().change_state("B"))


func test_a_synchronizer_that_comes_later_counts_from_its_first_states():
	run("A B")
	_synchronize(2)
	machine.sync_state = _bytes("A B", "B")
	check(not machine.change_state("A"))


func test_states_that_arrive_before_the_agent_has_added_its_own_are_applied_at_the_start():
	build("A")
	machine.sync_state = _bytes("A B C", "C")
	machine.ready.connect(_add_states)
	add_child(agent)
	check_journal("+C")


func test_early_bytes_that_never_fit_are_an_error_at_the_start():
	build("A B")
	machine.sync_state = _bytes("A B C", "C")
	expect_error("different chart")
	add_child(agent)
	check_journal("+A")


func _add_states():
	for each in ["B", "C"]:
		machine.add_child(new_state(each))
		check(not machine.is_running())


func _bytes(outline, leaf) -> PackedByteArray:
	var leader := make(outline, null)
	add_child(leader.get_parent())
	leader.change_state(leaf)
	return leader.sync_state


func _synchronize(authority) -> MultiplayerSynchronizer:
	var synchronizer := MultiplayerSynchronizer.new()
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.replication_config.add_property("Machine:sync_state")
	synchronizer.set_multiplayer_authority(authority)
	agent.add_child(synchronizer)
	return synchronizer
