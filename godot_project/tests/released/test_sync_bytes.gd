extends "res://tests/released/released_case.gd"
## A peer on this release understands one on the first, and is understood by it.


func test_they_are_followed_and_written_the_same():
	var cases: Array = read("sync_bytes")
	for case in cases:
		open(case.scene)
		agent.set_multiplayer_authority(2)
		var follower: StateMachine = agent.find_child(case.machine)
		begin()
		for each in cases:
			if each.machine != case.machine and each.scene == case.scene and each.moment == case.moment:
				agent.find_child(each.machine).sync_state = each.bytes
		follower.sync_state = case.bytes
		check_equal([follower.get_active_leaves(), follower.is_running()], [case.leaves, case.is_running], str(case))
		check_equal(follower.sync_state, case.bytes, str(case))
