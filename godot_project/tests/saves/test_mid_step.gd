extends "res://tests/kit/chart_case.gd"
## A save made in any hook, signal or action has the original's future.

const RandomChart := preload("res://tests/kit/random_chart.gd")
const SavingState := preload("res://tests/saves/saving_state.gd")
const MOVES := 14
## How many moves of each future are compared.
const AHEAD := 3

var _charts := preload("res://tests/stress/settings.gd").number("STRESS_CHARTS", 6)
## Each with the length of the journal and the move at that moment.
var _saves := []
var _saved_machine: StateMachine
var _move := 0


func test_the_parents_done_follows_a_save_in_the_entered_signal_of_a_final_child():
	build("P(A End:final) Next")
	route("P", "Next", "done")
	state("End").entered.connect(_save, CONNECT_ONE_SHOT)
	_saved_machine = begin()
	machine.change_state("End")
	machine.change_state("A")
	_load_first()
	check_journal("-End -P +Next")


func test_a_nested_machine_starts_after_a_save_in_its_states_entered_signal():
	build("A B")
	make("X").reparent(state("B"))
	state("B").entered.connect(_save, CONNECT_ONE_SHOT)
	_saved_machine = begin()
	machine.change_state("B")
	machine.change_state("A")
	_load_first()
	check_journal("+X")


func test_a_files_other_actions_follow_a_save_in_the_first():
	var folder := DirAccess.create_temp("chart")
	var path := folder.get_current_dir().path_join("chart.json")
	var chart := {version = 1, initial = "A", states = {A = {}, B = {on_enter = ["one", "two", "three"]}}}
	FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(chart))
	build("")
	machine.chart_file = path
	machine.action_requested.connect(func(action, _data): note(action))
	machine.action_requested.connect(_save.unbind(2), CONNECT_ONE_SHOT)
	_saved_machine = begin()
	machine.change_state("B")
	_load_first()
	check_journal("two three")


func test_the_next_delay_ends_on_time_after_a_save_in_state_changed():
	build("A B C")
	route("A", "B", "", {delay = 0.11})
	route("B", "C", "", {delay = 0.09})
	_saved_machine = begin()
	machine.state_changed.connect(_save.unbind(2), CONNECT_ONE_SHOT)
	ticks(7)
	_load_first()
	ticks(4)
	check_journal("")
	ticks(1)
	check_journal("-B +C")


func test_a_state_is_either_resumed_or_entered():
	build("A P(X)", FullProbe)
	once("P", "enter", _save)
	_saved_machine = begin()
	machine.change_state("P")
	show_hooks(["resume"])
	_load_first()
	check_journal("P.resume +X")
	journal.clear()
	machine.load_state(_saves[0][0], true)
	check_journal("-X -P +P +X")


func test_a_state_whose_exit_is_still_to_come_is_resumed_first():
	build("P(X) B", FullProbe)
	once("X", "exit", _save)
	_saved_machine = begin()
	machine.change_state("B")
	show_hooks(["resume"])
	machine.loaded.connect(func(): note(["P", "X", "B"].map(func(each): return state(each).is_active())))
	_load_first()
	check_journal("P.resume [true, false, false] -P +B")


func test_an_event_that_only_its_handler_could_take_is_not_handled_twice():
	run("A", FullProbe)
	_saved_machine = machine
	on("A", "event", _collect_and_save)
	machine.send_event("coin")
	_load_first()
	check_equal(state("A").memory, 1)


func test_a_save_in_setup_has_the_values_that_later_states_set_up():
	for attempt in 2:
		build("A B", FullProbe)
		on("A", "setup", _save)
		on("B", "setup", machine.blackboard.set_value.bind("home", 1))
		_saved_machine = machine
		begin()
	_load_first()
	check_journal("+A")
	check_equal(machine.blackboard.get_value("home"), 1)


func test_a_save_in_the_middle_of_a_load_is_the_loaded_one():
	run("A B", FullProbe)
	state("B").memory = 1
	var saved := machine.save_state()
	state("B").memory = 2
	_saved_machine = machine
	once("A", "load", _save)
	machine.load_state(saved)
	_load_first()
	check_equal(state("B").memory, 1)


func test_on_random_charts_a_save_at_every_callback_has_the_originals_future():
	allow_seconds(60 + 10 * _charts)
	var count := 0
	for chart in _charts:
		var copy := _random(chart)
		var ends := []
		_saves = []
		_saved_machine = _random(chart)
		for move in MOVES + AHEAD:
			_move = move
			_play(_saved_machine, move)
			ends.append(journal.size())
		_saved_machine = null
		var original := journal.duplicate()
		for save in _saves.filter(func(each): return each[2] < MOVES):
			count += 1
			journal.clear()
			check_equal(copy.load_state(bytes_to_var(var_to_bytes(save[0]))), OK)
			_describe(copy)
			for move in range(save[2] + 1, save[2] + AHEAD):
				_play(copy, move)
			var expected := original.slice(save[1], ends[save[2] + AHEAD - 1])
			if not check_equal(journal, expected, "chart %d, after %s" % [chart, original.slice(0, save[1]).slice(-3)]):
				return
	check(count > 40 * _charts, str(count))


func _collect_and_save():
	state("A").memory = 1 if state("A").memory == null else state("A").memory + 1
	_save()
	return true


func _save():
	if _saved_machine:
		_saves.append([_saved_machine.save_state(), journal.size(), _move])


func _load_first():
	journal.clear()
	check_equal(machine.load_state(_saves[0][0]), OK)


func _note_and_save(text):
	note(text)
	_save()


## Some of its states hold machines.
func _random(chart) -> StateMachine:
	var made := _wired(chart)
	var states := Outline.states_under(made).filter(func(each): return not Outline.is_history(each))
	for index in range(1, states.size(), 6):
		states[index].add_child(_wired(hash([chart, index])))
	Node.new().add_child(made)
	begin(made)
	# A machine that has never run has not been set up, so its states save nothing.
	for nested in made.find_children("*", "StateMachine", true, false):
		if not nested.is_running():
			nested.start()
			nested.stop()
	journal.clear()
	return made


func _wired(chart) -> StateMachine:
	var made := RandomChart.machine(chart, func(): return SavingState.new())
	for each in Outline.states_under(made):
		each.journal = journal
		each.called.connect(_save)
		each.entered.connect(_note_and_save.bind("entered " + each.name))
		each.exited.connect(_note_and_save.bind("exited " + each.name))
	for each in made.find_children("*", "StateTransition", true, false):
		each.taken.connect(func(data): _note_and_save("taken %s %s" % [made.get_path_to(each), data]))
	made.state_changed.connect(func(from, to): _note_and_save("%s>%s" % [from, to]))
	made.finished.connect(_note_and_save.bind("finished"))
	made.event_unhandled.connect(_save.unbind(2))
	made.blackboard.value_changed.connect(func(key, value): _note_and_save("%s=%s" % [key, value]))
	return made


func _play(which, move):
	var rng := RandomNumberGenerator.new()
	rng.seed = hash([move])
	if move % 2 == 0:
		RandomChart.poke(rng, which)
	else:
		which.advance(RandomChart.pick(rng, [TICK, 0.1, 0.33]))
	_describe(which)


func _describe(which):
	note([which.get_active_leaves(), which.previous_state, which.get_pending_timers()])
	check_equal(Outline.illegality(which, which.is_running()), "")
