extends "res://tests/kit/chart_case.gd"
## On random charts, with random requests from outside and from hooks, a load changes nothing about the future.

const RandomChart := preload("res://tests/kit/random_chart.gd")
const DiceState := preload("res://tests/kit/dice_state.gd")
const MOVES := 60

var _charts := preload("res://tests/stress/settings.gd").number("STRESS_CHARTS", 12)


func test_the_same_inputs_give_the_same_run():
	for chart in 3:
		var runs := [_random(chart), _random(chart)].map(func(each): return _play(each, 0, MOVES))
		_check_same(runs[1], runs[0], chart)


func test_a_loaded_machine_has_the_same_future():
	for chart in _charts:
		var moment := hash(chart) % MOVES
		var original := _random(chart)
		var copy := _random(chart)
		_play(original, 0, moment)
		_play(copy, 1000, 1010)
		check_equal(copy.load_state(bytes_to_var(var_to_bytes(original.save_state()))), OK)
		_check_same(_play(copy, moment, moment + MOVES), _play(original, moment, moment + MOVES), chart)


func test_rolling_back_on_every_tick_changes_nothing():
	for chart in _charts / 3:
		var rolled := _random(chart)
		var history := []
		for move in MOVES:
			var saved := rolled.save_state()
			_play(rolled, 1000 + move, 1002 + move)
			check_equal(rolled.load_state(saved), OK)
			history += _play(rolled, move, move + 1)
		_check_same(history, _play(_random(chart), 0, MOVES), chart)


func _random(chart) -> StateMachine:
	var made := RandomChart.machine(chart, func(): return DiceState.new())
	for each in Outline.states_under(made):
		each.journal = journal
	watch(made)
	Node.new().add_child(made)
	return begin(made)


func _play(which: StateMachine, first_move, end) -> Array:
	journal.clear()
	var rng := RandomNumberGenerator.new()
	for move in range(first_move, end):
		rng.seed = hash([move])
		if rng.randf() < 0.6:
			RandomChart.poke(rng, which)
		which.advance(RandomChart.pick(rng, [TICK, TICK, 0.1]))
		var values := ["n", "flag"].map(which.blackboard.get_value)
		note([which.get_active_leaves(), which.previous_state, values, which.sync_state])
		check_equal(Outline.illegality(which, true), "")
	return journal.duplicate()


func _check_same(actual: Array, expected: Array, chart):
	var at := 0
	while at < mini(actual.size(), expected.size()) and actual[at] == expected[at]:
		at += 1
	var from := maxi(at - 3, 0)
	check_equal(actual.slice(from, at + 3), expected.slice(from, at + 3), "chart %d" % chart)
