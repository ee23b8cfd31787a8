extends "res://tests/released/released_case.gd"
## Each released save goes on as the machine that wrote it did.


func test_a_machine_with_rust_states_and_nested_machines():
	_load("ranger", "at_work", "Boot.resume")
	check_leaves("Boot Pace")
	check_equal([gait.current_state, gait.previous_state, toes.current_state], [&"Right", &"Left", &"Curled"])
	check_equal([state("Pace").time_in_state, state("Warm").memory], [0.25, {"logs": 3}])
	check_equal([state("Cold").last_result, state("Tent").last_result], [State.RESULT_FAILED, State.RESULT_SUCCESS])
	check_equal([gait.blackboard.get_value("steps"), state("Flat", toes).memory], [12, "sore"])
	check_treasures(machine.blackboard)
	check(not machine.blackboard.has_value("torch"), "an initial value that was erased stays so")
	machine.change_state("Tally")
	check_journal("-Boot Tally=3")
	gait.advance(0.74)
	check_journal("")
	gait.advance(0.01)
	check_journal("-Curled -Right +Left")


func test_timers_of_every_kind():
	_load("ranger", "at_work", "Boot.resume")
	agent.add_to_group("rangers")
	for expected in ["whistle=tune", "news=rain", "doze=deep", "-Boot +Drive fast"]:
		machine.advance(0.245)
		check_journal("")
		machine.advance(0.005)
		journal.erase("Drive.physics")
		check_journal(expected)
	check_equal(machine.blackboard.get_value("scent"), "fox")
	machine.advance(0.25)
	check(not machine.blackboard.has_value("scent"))


func test_the_ids_of_delayed_events():
	_load("ranger", "at_work", "Boot.resume")
	check(machine.cancel_event(read("whistle_id")))
	machine.advance(0.25)
	check_journal("")


func test_history():
	for case in [["Last", "+Camp +Fire +Cold"], ["Back", "+Camp +Fire +Warm"]]:
		_load("ranger", "at_work", "Boot.resume")
		machine.change_state(case[0])
		check_journal("-Curled -Right -Pace -Feet -Boot -Hands -Work " + case[1])


func test_two_pushes_and_held_events():
	_load("ranger", "frightened")
	check_equal([machine.current_state, machine.previous_state], [&"Fright", &"Trip"])
	machine.pop_state()
	check_journal("-Fright +Trip order=first order=second")
	machine.pop_state()
	check_journal("-Trip +Camp +Fire +Warm jump=high")
	check(not machine.pop_state())


## Written in the `_exit` of Tent, on the way to Warm, after that hook had made one request of each kind.
func test_a_save_from_the_middle_of_a_step():
	begin(open("ranger"))
	check_equal(machine.load_state(read("mid_step")), OK)
	check_journal("jump=now -Warm -Fire -Camp +Trip -Trip +Fright -Fright +Trip order=held -Trip +Trip -Trip +Fright")


func test_a_save_from_before_the_start():
	_load("ranger", "before_the_start")
	check(not machine.is_running())
	check_treasures(machine.blackboard)
	machine.start()
	check_journal("+Camp +Tent")


func test_a_finished_machine():
	_load("ranger", "finished")
	check_equal([machine.is_running(), machine.current_state], [false, &"Gone"])


func test_a_json_chart():
	_load("kiosk", "kiosk_pouring")
	check_leaves("Pouring Lit")
	machine.advance(0.5)
	check_journal('drip=[1, "cup"]')
	machine.advance(1.0)
	check_journal("served=1.5")
	machine.advance(2.0)
	check_journal('drip=[1, "cup"] +Dark')
	check_leaves("Idle Dark")


func test_an_scxml_chart_with_a_variable_still_to_be_set():
	_load("bell", "bell_ringing")
	machine.advance(3.0)
	check_journal("heard=22")
	machine.send_event("pull")
	machine.advance(3.0)
	check_journal("heard=24")


func test_a_blackboard():
	run("A")
	var board := machine.blackboard
	board.set_value("friend", agent)
	board.set_value("stale", true)
	check_equal(board.load_values(read("blackboard")), OK)
	check_treasures(board)
	check_equal([board.get_value("friend"), board.has_value("stale")], [agent, false], "only what it left out is kept")
	machine.advance(1.49)
	check_equal(board.get_value("scent"), "fox")
	machine.advance(0.01)
	check(not board.has_value("scent"))


func _load(scene: String, save: String, resumed := ""):
	begin(open(scene))
	check_equal(machine.load_state(read(save)), OK)
	check_journal(resumed)
