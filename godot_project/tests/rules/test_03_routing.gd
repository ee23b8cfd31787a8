extends "res://tests/kit/chart_case.gd"
## Rule 3: updates go down, events and input go up.


func test_physics_updates_go_to_parents_first():
	run("P:parallel(L(L1 L2) R(R1)) Off", FullProbe)
	show_hooks(["physics"])
	machine.advance(TICK)
	check_journal("P.physics L.physics L1.physics R.physics R1.physics")


func test_frame_updates_go_to_parents_first():
	run("A(B(C) D) Off", FullProbe)
	await process_frames(1)
	show_hooks(["update"])
	await process_frames(1)
	check_journal("A.update B.update C.update")


func test_events_go_to_leaves_first():
	run("A(B(C) D) Off", FullProbe)
	show_hooks(["event"])
	check(not machine.send_event("ping", 7))
	check_journal("C.event B.event A.event")
	check_equal(state("A").events, [["ping", 7]])


func test_a_consumed_event_goes_no_further():
	build("A(B(C)) Off", FullProbe)
	route("B", "Off", "ping")
	on("B", "event", func(): return true)
	begin()
	show_hooks(["event"])
	check(machine.send_event("ping"))
	check_journal("C.event B.event", "the hook is asked before the state's own transitions")


func test_a_childs_transition_comes_before_its_parents_hook():
	build("A(B C)", FullProbe)
	route("B", "C", "ping")
	begin()
	show_hooks(["event"])
	machine.send_event("ping")
	check_journal("B.event -B +C")


func test_each_region_hears_an_event_and_their_parent_hears_it_once():
	run("P:parallel(L R)", FullProbe)
	machine.send_event("ping")
	for state_name in ["P", "L", "R"]:
		check_equal(state(state_name).events, [["ping", null]], state_name)


func test_input_goes_to_leaves_first():
	run("A(B(C) D) Off", FullProbe)
	show_hooks(["input"])
	_press()
	check_journal("C.input B.input A.input")


func test_input_stops_once_it_is_marked_handled():
	run("A(B(C))", FullProbe)
	on("B", "input", get_viewport().set_input_as_handled)
	show_hooks(["input"])
	_press()
	check_journal("C.input B.input")


func test_input_stops_at_a_change_and_the_new_state_does_not_see_it():
	run("A(B C)", FullProbe)
	on("B", "input", state("B").change_state.bind("C"))
	show_hooks(["input"])
	_press()
	check_journal("B.input -B +C")
	_press()
	check_journal("C.input A.input")


func test_input_that_a_node_has_handled_never_arrives():
	run("A", FullProbe)
	add_child(Swallower.new())
	show_hooks(["input"])
	_press()
	check_journal("")


func test_input_in_a_subviewport_reaches_only_the_machines_in_it():
	run("Outside", FullProbe)
	var viewport := SubViewport.new()
	add_child(viewport)
	viewport.add_child(make("Inside", FullProbe).get_parent())
	journal.clear()
	show_hooks(["input"])
	_press(viewport)
	check_journal("Inside.input")
	_press()
	check_journal("Outside.input")


func _press(viewport := get_viewport()):
	var key := InputEventKey.new()
	key.keycode = KEY_F9
	key.pressed = true
	viewport.push_input(key)


class Swallower:
	extends Node

	func _input(_event):
		get_viewport().set_input_as_handled()
