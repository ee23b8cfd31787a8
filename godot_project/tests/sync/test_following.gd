extends "res://tests/kit/chart_case.gd"
## `sync_state`, handed from one machine to another within one process.

const RandomChart := preload("res://tests/kit/random_chart.gd")
const OUTLINE := "Idle Fight:parallel(Legs(Walk Run) Arms(Rest Aim)) End:final"

var leader: StateMachine


func test_it_is_a_few_bytes_that_change_only_with_the_states():
	run(OUTLINE)
	var idle := machine.sync_state
	check(idle.size() <= 16)
	machine.advance(1.0)
	machine.send_event("odd")
	machine.send_event_after(1.0, "late")
	machine.blackboard.set_value("gold", 1)
	check_equal(machine.sync_state, idle)
	machine.change_state("Aim")
	check(machine.sync_state != idle and machine.sync_state.size() <= 16)


func test_a_follower_runs_hooks_and_signals_for_what_changed():
	_pair()
	watch()
	_tell("Aim")
	check_journal("-Idle +Fight +Legs +Walk +Arms +Aim Idle>Walk")
	_tell("Run")
	check_journal("-Walk +Run Walk>Run")
	machine.sync_state = leader.sync_state
	check_journal("")
	check_equal(machine.sync_state, leader.sync_state, "so that it can pass them on")


func test_a_follower_gets_update_but_no_physics_or_input():
	_pair()
	show_hooks(["update", "physics", "input", "event"])
	get_viewport().push_input(InputEventKey.new())
	await physics_frames(3)
	check(journal.has("Idle.update") and journal.count("Idle.update") == journal.size(), str(journal))
	check(state("Idle").time_in_state > 0.0)


func test_a_follower_decides_nothing():
	_pair()
	route("Aim", "Rest")
	route("Walk", "Run", "", {delay = 0.1})
	route("Fight", "Idle", "flee")
	on("Aim", "enter", state("Aim").change_state.bind("Idle"))
	on("Fight", "can_enter", func(): return false)
	_tell("Aim")
	check(not machine.change_state("Idle"))
	check(not machine.send_event("flee"))
	check(not machine.push_state("Idle"))
	machine.advance(1.0)
	check_leaves("Walk Aim")


func test_a_machine_that_is_not_synchronised_runs_as_usual_without_authority():
	run("A B")
	agent.set_multiplayer_authority(2)
	check(machine.change_state("B"))
	check_journal("-A +B")


func test_a_follower_that_gains_authority_carries_on():
	_pair()
	route("Walk", "Run", "", {delay = 1.0})
	_tell("Aim")
	machine.set_multiplayer_authority(1)
	check(machine.change_state("Rest"))
	machine.advance(1.0)
	check_leaves("Run Rest")


func test_bytes_that_come_before_the_start_are_where_it_starts():
	leader = begin(make(OUTLINE, null))
	build(OUTLINE)
	agent.set_multiplayer_authority(2)
	_tell("Aim")
	add_child(agent)
	check_journal("+Fight +Legs +Walk +Arms +Aim")


func test_a_follower_stops_starts_and_finishes_with_its_leader():
	_pair()
	leader.stop()
	machine.sync_state = leader.sync_state
	check(not machine.is_running())
	leader.start()
	machine.sync_state = leader.sync_state
	check_journal("-Idle +Idle")
	watch()
	_tell("End")
	machine.sync_state = leader.sync_state
	check_journal("-Idle +End Idle>End -End finished")


func test_garbage_changes_nothing():
	var good := begin(make(OUTLINE, null)).sync_state
	var newer := good.duplicate()
	newer[0] += 1
	var garbage := [good.slice(0, -1), good + good, newer, PackedByteArray([255, 255, 255]), "x".repeat(1 << 20)]
	for bytes in garbage:
		_pair()
		expect_machine_error(["sync_state"])
		machine.sync_state = bytes.to_utf8_buffer() if bytes is String else bytes
		check_journal("")
		check_equal(machine.sync_state, good)


func test_bytes_from_another_chart_change_nothing():
	run("A B")
	agent.set_multiplayer_authority(2)
	leader = begin(make("A C", null))
	expect_machine_error(["sync_state", "chart"])
	_tell("C")
	check_journal("")
	check(machine.change_state("B"), "it has not become a follower")


func test_a_follower_of_a_random_chart_is_always_in_its_leaders_states():
	var rng := RandomNumberGenerator.new()
	for chart in 30:
		rng.seed = chart
		leader = RandomChart.machine(chart, func(): return State.new())
		machine = RandomChart.machine(chart, func(): return State.new())
		machine.set_multiplayer_authority(2)
		add_child(leader)
		add_child(machine)
		for move in 40:
			RandomChart.poke(rng, leader)
			leader.advance(0.05)
			machine.sync_state = leader.sync_state
			machine.advance(0.05)
			check_equal(machine.get_active_leaves(), leader.get_active_leaves(), "chart %d" % chart)


func _pair():
	leader = begin(make(OUTLINE, null))
	run(OUTLINE, FullProbe)
	agent.set_multiplayer_authority(2)
	machine.sync_state = leader.sync_state


func _tell(state_name):
	leader.change_state(state_name)
	machine.sync_state = leader.sync_state
