extends "res://tests/kit/chart_case.gd"
## Rule 4: a request waits for the step under way, and then things happen in a fixed order.


func test_a_request_in_enter_waits_for_the_whole_transition():
	run("A X(Y) B")
	watch()
	on("X", "enter", func(): note(machine.change_state("B")))
	machine.change_state("X")
	check_journal("-A +X true +Y A>Y -Y -X +B Y>B")


func test_a_request_in_exit_waits_for_the_whole_transition():
	run("A B C")
	once("A", "exit", machine.change_state.bind("C"))
	machine.change_state("B")
	check_journal("-A +B -B +C")


func test_a_request_in_an_update_waits_for_the_end_of_the_hook():
	run("A B", FullProbe)
	on("A", "physics", func(): note([state("A").change_state("B"), state("A").is_active()]))
	machine.advance(TICK)
	check_journal("[true, true] -A +B")


func test_requests_in_signal_handlers_wait():
	build("A B C D E")
	var transition := route("A", "B", "go")
	begin()
	state("A").exited.connect(machine.change_state.bind("C"), CONNECT_ONE_SHOT)
	transition.taken.connect(func(_data): machine.change_state("D"))
	state("B").entered.connect(machine.change_state.bind("E"))
	machine.state_changed.connect(func(_from, _to): machine.change_state("A"), CONNECT_ONE_SHOT)
	machine.send_event("go")
	check_journal("-A +B -B +C -C +D -D +E -E +A")


func test_every_listener_hears_one_change_before_the_next():
	run("A B C")
	machine.state_changed.connect(func(_from, _to): machine.change_state("C"))
	watch()
	machine.change_state("B")
	check_journal("-A +B A>B -B +C B>C")


func test_a_request_from_event_unhandled_waits():
	run("A B")
	machine.event_unhandled.connect(func(_event, _data): note(machine.change_state("B")))
	machine.send_event("odd")
	check_journal("true -A +B")


func test_automatic_then_internal_then_deferred_then_buffered_then_waiting():
	build("Hold Work(Passing Over:final) Open")
	state("Hold").deferred_events = ["deferred"]
	route("Passing", "Over")
	route("Work", "Open", "done")
	for event in ["second", "first", "buffered", "deferred"]:
		label(route("Open", "", event), event)
	begin()
	machine.buffer_event(1.0, "buffered")
	machine.send_event("deferred")
	once("Hold", "exit", machine.send_event.bind("first"))
	once("Work", "enter", machine.send_event.bind("second"))
	machine.change_state("Work")
	check_journal("-Hold +Work +Passing -Passing +Over -Over -Work +Open !deferred !buffered !first !second")


func test_each_waiting_request_keeps_its_own_data():
	run("A B C D")
	on("B", "enter", in_turn([machine.change_state.bind("C", "for C"), machine.change_state.bind("D", "for D")]))
	for state_name in ["C", "D"]:
		on(state_name, "enter", func(): note(state(state_name).event_data))
	machine.change_state("B", "for B")
	check_journal("-A +B -B +C for C -C +D for D")


func test_a_state_that_was_left_gets_no_further_update():
	run("A(A1) B(B1)", FullProbe)
	show_hooks(["physics"])
	on("A", "physics", state("A").change_state.bind("B"))
	machine.advance(TICK)
	check_journal("A.physics -A1 -A +B +B1")
	machine.advance(TICK)
	check_journal("B.physics B1.physics")


func test_a_region_that_did_not_move_still_gets_its_update():
	run("P:parallel(L(L1 L2) M(M1 M2) R)", FullProbe)
	show_hooks(["physics"])
	on("L1", "physics", machine.change_state.bind("M2"))
	machine.advance(TICK)
	check_journal("P.physics L.physics L1.physics -M1 +M2 M.physics M2.physics R.physics")


func test_a_child_that_its_parent_enters_again_is_updated_in_that_tick():
	run("A(A1)", FullProbe)
	show_hooks(["physics"])
	once("A", "physics", machine.restart_state.bind("A1"))
	machine.advance(TICK)
	check_journal("A.physics -A1 +A1 A1.physics")


func test_a_state_entered_by_a_timer_is_updated_in_that_tick():
	build("A B", FullProbe)
	route("A", "B", "", {delay = TICK})
	begin()
	show_hooks(["physics"])
	machine.advance(TICK)
	check_journal("-A +B B.physics")
	machine.advance(TICK)
	check_journal("B.physics")


func test_a_state_entered_in_a_frame_update_gets_its_first_in_the_next_frame():
	run("A(A1) B", FullProbe)
	await process_frames(1)
	show_hooks(["update"])
	on("A", "update", state("A").change_state.bind("B"))
	await process_frames(1)
	check_journal("A.update -A1 -A +B")
	await process_frames(1)
	check_journal("B.update")


func test_stop_and_start_in_a_hook_wait_too():
	run("A X(Y)")
	once("X", "enter", machine.stop)
	machine.change_state("X")
	check_journal("-A +X +Y -Y -X")
	machine.start()
	once("X", "enter", machine.start)
	machine.change_state("X")
	check_journal("+A -A +X +Y -Y -X +A")
