extends "res://tests/kit/chart_case.gd"
## Rule 8: stopping, starting afresh and finishing.


func test_stop_exits_every_active_state():
	run("P:parallel(L(L1) R(R1))")
	machine.stop()
	check_journal("-R1 -R -L1 -L -P")
	check(not machine.is_running())
	check(not machine.is_in_state("L1"))
	check_leaves("")
	check_equal(machine.current_state, &"")
	machine.stop()
	check_journal("")


func test_start_after_stop_begins_afresh():
	_dirty_machine()
	machine.stop()
	machine.start()
	check_journal("-C +A +A1")
	_check_fresh()


func test_start_while_running_begins_afresh():
	_dirty_machine()
	machine.start()
	check_journal("-C +A +A1")
	_check_fresh()


func test_start_leaves_a_shared_board_alone():
	build("A")
	machine.initial_values = {alarm = false}
	machine.blackboard = StateBlackboard.new()
	begin()
	machine.blackboard.set_value("alarm", true)
	machine.start()
	check_equal(machine.blackboard.get_value("alarm"), true)


func test_a_top_level_final_state_stops_the_machine():
	run("A End:final")
	watch()
	machine.change_state("End")
	check_journal("-A +End A>End -End finished")
	check(not machine.is_running())
	check_equal(machine.current_state, &"End")
	check_leaves("End")
	check(not machine.change_state("A"))
	machine.start()
	check_journal("+A >A")


func test_a_nested_final_state_does_not():
	run("A(Work End:final)")
	watch()
	machine.change_state("End")
	check_journal("-Work +End Work>End")
	check(machine.is_running())


func test_a_handler_of_finished_can_start_it_again():
	run("A End:final")
	machine.finished.connect(machine.start)
	machine.change_state("End")
	check(machine.is_running())
	check_leaves("A")


func test_stop_does_not_emit_finished():
	run("A")
	machine.finished.connect(note.bind("finished"))
	machine.stop()
	check_journal("-A")


func _dirty_machine():
	build("A(A1 A2) B(Back:shallow B1 B2) C Trap", FullProbe)
	machine.initial_values = {bag = [1]}
	state("C").deferred_events = ["held"]
	for event in ["late", "held"]:
		route("", "Trap", event)
	route("B", "Trap", "buffered")
	begin()
	machine.change_state("B2")
	machine.change_state("A2")
	machine.push_state("C")
	machine.send_event_after(1.0, "late")
	machine.send_event("held")
	machine.buffer_event(9.0, "buffered")
	machine.blackboard.get_value("bag").append(2)
	machine.blackboard.set_value("extra", 1)
	show_hooks(["setup"])
	journal.clear()


func _check_fresh():
	check_equal(machine.previous_state, &"")
	check(not machine.pop_state())
	check(not machine.revert_state())
	check_equal(machine.blackboard.get_value("bag"), [1])
	check(not machine.blackboard.has_value("extra"))
	machine.advance(2.0)
	machine.change_state("B")
	check_journal("-A1 -A +B +B1")
