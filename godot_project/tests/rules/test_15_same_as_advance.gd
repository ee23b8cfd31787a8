extends "res://tests/kit/chart_case.gd"
## Rule 15: whatever the shared pass skips, for a sleeper or a lone updating state, a run is that of `advance`.

const RandomChart := preload("res://tests/kit/random_chart.gd")
const DiceState := preload("res://tests/kit/dice_state.gd")

var _charts := preload("res://tests/stress/settings.gd").number("STRESS_CHARTS", 40)


func test_the_shared_pass_does_what_advance_does():
	await physics_frames(1)
	var pairs := range(_charts).map(func(chart): return [Run.new(chart, true), Run.new(chart, false)])
	for pair in pairs:
		for each in pair:
			begin(each.machine)
	for tick in 240:
		for pair in pairs:
			pair[0].disturb(tick)
			pair[1].disturb(tick)
			pair[1].machine.advance(TICK)
		await physics_frames(1)
	for pair in pairs:
		var at := 0
		while at < pair[0].journal.size() and pair[0].journal.slice(at, at + 1) == pair[1].journal.slice(at, at + 1):
			at += 1
		check_equal(pair[0].journal.slice(at, at + 3), pair[1].journal.slice(at, at + 3), "chart %d" % pair[0].chart)


class Run:
	var chart: int
	var machine: StateMachine
	var journal := []
	var _saved := {}

	func _init(chart_seed, is_automatic):
		chart = chart_seed
		machine = RandomChart.machine(chart, func(): return DiceState.new())
		machine.auto_advance = is_automatic
		for each in Outline.states_under(machine):
			each.journal = journal
			if hash([chart, each.name]) % 3 == 0 or not Outline.states_under(each).is_empty():
				each.set_script(null)
		Node.new().add_child(machine)

	func disturb(tick):
		var rng := RandomNumberGenerator.new()
		rng.seed = hash([chart, tick])
		match rng.randi() % 60:
			0, 1, 2:
				RandomChart.poke(rng, machine)
			3:
				machine.time_scale = RandomChart.pick(rng, [0.0, 0.5, 1.0, 3.0])
			4:
				_saved = machine.save_state()
			5 when not _saved.is_empty():
				machine.load_state(_saved)
			6:
				journal.append([tick, machine.get_active_leaves(), machine.save_state()])
