extends RefCounted
## Seeded random machines, and random things to ask of them. One seed always gives the same.

const Outline := preload("res://tests/kit/outline.gd")
const EVENTS: Array[StringName] = [&"a", &"b", &"c", &"a.x"]
const GUARDS := ["", "", "n == 0", "n > 1", "not flag", "time_in_state > 0.2", "event_data == 1"]


## `make_state` takes no arguments and returns a new State.
static func machine(chart_seed: int, make_state: Callable) -> StateMachine:
	var rng := RandomNumberGenerator.new()
	rng.seed = chart_seed
	var made := StateMachine.new()
	made.name = "Machine"
	made.initial_values = {n = 0, flag = false}
	Outline.grow(made, _outline(rng, "S", 0, false), make_state)
	var states := Outline.states_under(made)
	var sources := states.filter(func(state): return state.state_kind <= State.KIND_PARALLEL)
	for i in states.size() + 2:
		var source: Node = made if rng.randf() < 0.1 else pick(rng, sources)
		source.add_child(transition(rng, pick(rng, states)), true)
	for state in sources:
		if rng.randf() < 0.15:
			state.deferred_events = [pick(rng, EVENTS)]
	return made


## Automatic transitions always have a delay, so that the chart alone never spins.
static func transition(rng: RandomNumberGenerator, target: State) -> StateTransition:
	var made := StateTransition.new()
	made.target = target if rng.randf() < 0.9 else null
	made.event = pick(rng, EVENTS + [&"", &"", &"done", &"failed"])
	made.guard = pick(rng, GUARDS.slice(0, -1) if made.event == &"" else GUARDS.slice(0, -2))
	if made.event in [&"", &"done"] or rng.randf() < 0.2:
		made.delay = rng.randi_range(1, 8) * 0.05
	made.reenter = rng.randf() < 0.3
	return made


## Makes one request of a machine.
static func poke(rng: RandomNumberGenerator, target: StateMachine) -> void:
	var state: State = pick(rng, Outline.states_under(target))
	var path := String(target.get_path_to(state))
	var event: StringName = pick(rng, EVENTS)
	var seconds := rng.randi_range(1, 30) * 0.013
	var number := rng.randi_range(0, 3)
	var requests := [
		target.change_state.bind(path, number),
		target.restart_state.bind(path),
		target.push_state.bind(path),
		target.pop_state,
		target.revert_state,
		state.revert_state,
		state.finish_state.bind(number > 0),
		target.send_event.bind(event, number),
		target.send_event.bind(event),
		target.send_event_after.bind(seconds, event, [number]),
		target.buffer_event.bind(seconds, event, number),
		target.blackboard.set_value.bind("n", number),
		target.blackboard.set_value.bind("flag", true, seconds),
	]
	pick(rng, requests).call()


static func pick(rng: RandomNumberGenerator, choices: Array):
	return choices[rng.randi() % choices.size()]


static func _outline(rng: RandomNumberGenerator, stem: String, depth: int, is_parallel: bool) -> String:
	var words := []
	for i in rng.randi_range(2, 3):
		var word := stem + str(i)
		if rng.randf() < 0.6 - 0.2 * depth:
			var has_regions := rng.randf() < 0.35
			word += "%s(%s)" % [":parallel" if has_regions else "", _outline(rng, word, depth + 1, has_regions)]
		words.append(word)
	if depth > 0 and not is_parallel:
		if rng.randf() < 0.5:
			words.insert(rng.randi() % 2, "%sH:%s" % [stem, pick(rng, ["shallow", "deep"])])
		if rng.randf() < 0.3:
			words.append(stem + "F:final")
	return " ".join(words)
