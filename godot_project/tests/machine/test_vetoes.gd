extends "res://tests/kit/chart_case.gd"
## `_can_enter` and `_can_exit`.


func test_can_enter_refuses_a_request():
	run("A B", FullProbe)
	once("B", "can_enter", func(): return false)
	check(not machine.change_state("B"))
	check_journal("")
	check(machine.change_state("B"))


func test_can_exit_refuses_every_kind_of_request():
	run("A B C", FullProbe)
	machine.push_state("B")
	on("B", "can_exit", func(): return false)
	journal.clear()
	check(not machine.change_state("C"))
	check(not machine.push_state("C"))
	check(not machine.pop_state())
	check(not machine.revert_state())
	machine.restart_state("B")
	check_journal("")
	state("B").reactions.clear()
	machine.pop_state()
	check_journal("-B +A", "a refused push or pop leaves the stack as it was")


func test_every_state_on_the_way_is_asked_before_anything_happens():
	for pair in [["A", "can_exit"], ["A1", "can_exit"], ["B", "can_enter"], ["B2", "can_enter"]]:
		run("A(A1) B(B1 B2)", FullProbe)
		on(pair[0], pair[1], func(): return false)
		check(not machine.change_state("B2"), pair[0])
		check_journal("")


func test_states_that_stay_are_not_asked():
	run("Top(A B C)", FullProbe)
	show_hooks(["can_enter", "can_exit"])
	machine.change_state("B")
	check_journal("A.can_exit B.can_enter -A +B")


func test_a_veto_is_a_failed_guard_so_the_next_transition_is_tried():
	build("A B C", FullProbe)
	route("A", "B", "go")
	route("A", "C", "go")
	on("B", "can_enter", func(): return false)
	begin()
	machine.send_event("go")
	check_journal("-A +C")


func test_an_event_that_is_vetoed_is_unhandled():
	build("A B", FullProbe)
	route("A", "B", "go")
	on("A", "can_exit", func(): return false)
	begin()
	watch()
	check(not machine.send_event("go"))
	check_journal("?go")


func test_an_automatic_transition_goes_once_the_veto_lifts():
	build("A B")
	machine.add_child(new_state("Shy", Shy))
	route("A", "Shy")
	begin()
	await physics_frames(2)
	check_leaves("A")
	state("Shy").is_willing = true
	await physics_frames(1)
	check_leaves("Shy")


func test_a_veto_can_read_the_data():
	run("A B", FullProbe)
	on("B", "can_enter", func(): return state("B").event_data == "key")
	check(not machine.change_state("B", "stick"))
	check(machine.change_state("B", "key"))


func test_stop_cannot_be_refused():
	run("A", FullProbe)
	on("A", "can_exit", func(): return false)
	machine.stop()
	check_journal("-A")


class Shy:
	extends State

	var is_willing := false

	func _can_enter():
		return is_willing
