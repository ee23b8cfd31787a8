extends "res://tests/kit/chart_case.gd"
## Edits that take a shorter way when there are many of them, and must mean the same.


func test_removing_many_active_states_exits_each_that_was_entered_and_ends_in_the_first_that_is_left():
	for remove in [func(node): node.free(), func(node): node.queue_free()]:
		_run_row(40)
		watch()
		machine.get_children().slice(0, 38).map(remove)
		await physics_frames(2)
		check_equal(" ".join(journal.slice(-6)), "-S15 +S16 S15>S16 -S16 +S38 S16>S38")
		check_equal(journal.size(), 17 * 3)


func test_the_last_of_many_removed_states_may_come_back():
	_run_row(18)
	machine.get_children().slice(0, 16).map(func(node): node.free())
	var last := state("S16")
	journal.clear()
	machine.remove_child(last)
	check_journal("-S16")
	machine.add_child(last)
	machine.move_child(last, 0)
	check_leaves("S16")
	check_journal("+S16")


func test_removing_every_state_stops_the_machine():
	_run_row(30)
	machine.get_children().map(func(node): node.free())
	check_equal([machine.current_state, machine.is_running()], [&"", false])


func test_many_transitions_get_the_engines_names():
	run("A B")
	var names := range(40).map(func(index): return String(machine.add_transition("A", "B", "e%d" % index).name))
	check_equal(names, ["ToB"] + range(2, 41).map(func(number): return "ToB%d" % number))


func test_a_hidden_transition_is_refused_among_many_whatever_has_changed():
	run("A B")
	var made := range(40).map(func(index): return machine.add_transition("A", "B", "e%d" % index))
	_check_refused("e39")
	made[1].guard = "true"
	check(machine.add_transition("A", "B", "e1") != null)
	made[2].free()
	check(machine.add_transition("A", "B", "e2") != null)
	made[3].event = &"renamed"
	_check_refused("renamed")
	check(machine.add_transition("A", "B", "e3") != null)
	route("A", "B", "by_hand")
	_check_refused("by_hand")


func test_a_delay_that_is_set_while_running_counts_through_later_edits():
	for later in [func(_it): pass, func(_it): machine.add_child(Timer.new()), func(_it): route("B", "A", "back")]:
		build("A B")
		var transition := route("A", "B", "go", {delay = 1.0})
		begin()
		transition.delay = 2.0
		later.call(transition)
		_check_delay(2.0)


func test_a_delay_that_is_set_back_by_any_way_is_the_first_again():
	build("A B")
	var transition := route("A", "B", "go", {delay = 1.0})
	begin()
	transition.delay = 3.0
	state("A").remove_child(transition)
	transition.delay = 1.0
	state("A").add_child(transition)
	_check_delay(1.0)


func test_one_machines_amounts_are_not_anothers():
	var other := make("A B")
	route("A", "B", "go", {cooldown = 1.0}, other)
	build("A B")
	var transition := route("A", "B", "go", {cooldown = 1.0})
	begin(other)
	begin()
	transition.cooldown = 4.0
	[machine, other].map(func(which): which.send_event("go"))
	check_equal([transition.get_cooldown_left(), state("A", other).get_child(0).get_cooldown_left()], [4.0, 1.0])


func _run_row(count: int) -> void:
	run(" ".join(range(count).map(func(index): return "S%d" % index)))


func _check_refused(event: String) -> void:
	expect_machine_error(["could never fire", event])
	check_equal(machine.add_transition("A", "B", event), null)


func _check_delay(seconds: float) -> void:
	machine.send_event("go")
	machine.advance(seconds - 0.25)
	check_leaves("A")
	machine.advance(0.25)
	check_leaves("B")
