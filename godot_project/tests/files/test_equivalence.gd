extends "res://tests/files/chart_case.gd"
## A seeded random chart behaves the same from nodes, JSON and SCXML, and from what it is exported as.
##
## Each chart is made in the JSON form, and translated. Every transition burns `fuel`, and those that could loop
## need some, so every chart comes to rest.

const CHARTS := 60
const EVENTS := ["a", "b", "c", "a.x"]
const KINDS := {
	"normal": State.KIND_NORMAL,
	"parallel": State.KIND_PARALLEL,
	"final": State.KIND_FINAL,
	"shallow_history": State.KIND_SHALLOW_HISTORY,
	"deep_history": State.KIND_DEEP_HISTORY,
}

var _random := RandomNumberGenerator.new()
var _names := []
## Whether to use what SCXML lacks: delays, deferral, `done`, and transitions that leave an active target alone.
var _goes_beyond_scxml := false


func test_nodes_json_and_scxml_agree() -> void:
	for index in CHARTS:
		var chart := _make(index)
		_compare(index, [_from_nodes(chart), prepare(json(chart)), prepare(scxml(_to_scxml(chart), _initial(chart)))])


func test_nodes_and_json_agree_on_what_scxml_lacks() -> void:
	_goes_beyond_scxml = true
	for index in CHARTS:
		var chart := _make(index)
		_compare(index, [_from_nodes(chart), prepare(json(chart))])


func test_an_exported_chart_does_the_same_unless_a_loss_is_listed() -> void:
	var whole := {"json": 0, "scxml": 0}
	for index in CHARTS:
		_goes_beyond_scxml = index % 2 == 1
		var chart := _make(index)
		var source := json(chart) if index % 4 else scxml(_to_scxml(chart), _initial(chart))
		var machines := [prepare(source)]
		for format in whole:
			var written: Dictionary = machines[0].export_chart_text(format)
			check_equal(written.problems, PackedStringArray())
			if written.losses.is_empty():
				whole[format] += 1
				machines.append(prepare(write(written.text, format)))
		_compare(index, machines)
	check(whole.json * 2 > CHARTS and whole.scxml * 4 > CHARTS, str(whole))


func _compare(index: int, machines: Array) -> void:
	var stories := machines.map(_play.bind(index))
	check(stories[0].size() > 20)
	for form in range(1, stories.size()):
		check_equal(stories[form], stories[0], "form %d of chart %d" % [form, index])


func _play(machine: StateMachine, index: int) -> Array:
	_random.seed = index
	actions = []
	machine.initial_values = {"fuel": 4}
	machine.action_requested.connect(_burn.bind(machine))
	machine.state_changed.connect(func(from, to): actions.append([from, to]))
	machine.start()
	for step in 20:
		var answer := machine.send_event(_pick(EVENTS))
		machine.blackboard.set_value("fuel", _random.randi_range(0, 4))
		machine.advance(0.25)
		actions.append([answer, machine.is_running(), leaves(machine)])
	var story := actions.duplicate()
	machine.free()
	return story


func _burn(action: String, _data, machine: StateMachine) -> void:
	if action.begins_with("take"):
		machine.blackboard.set_value("fuel", machine.blackboard.get_value("fuel") - 1)


func _pick(items: Array):
	return items[_random.randi() % items.size()]


func _make(index: int) -> Dictionary:
	_random.seed = index
	_names = []
	var chart := {}
	_grow(chart, 0)
	_add_transitions(chart, "machine")
	return chart


func _add_state(parent: Dictionary, kind: String) -> Dictionary:
	var state_name := "s%d" % _names.size()
	var state := {"kind": kind}
	if not "history" in kind:
		state.merge({"on_enter": "enter_" + state_name, "on_exit": "exit_" + state_name})
	_names.append(state_name)
	parent.states[state_name] = state
	return state


func _grow(parent: Dictionary, level: int) -> void:
	parent.states = {}
	for count in _random.randi_range(2, 3):
		var nests := level < 3 and _names.size() < 12 and _random.randf() < 0.5
		var state := _add_state(parent, _pick(["normal", "normal", "parallel"]) if nests else "normal")
		if nests:
			_grow(state, level + 1)
	var plain: Array = parent.states.keys()
	if level > 0 and _random.randf() < 0.5:
		_add_state(parent, _pick(["shallow_history", "deep_history"])).initial = _pick(plain)
	if parent.get("kind") != "parallel":
		parent.initial = _pick(parent.states.keys())
		if _random.randf() < 0.3:
			_add_state(parent, "final")


func _add_transitions(state: Dictionary, state_name: String) -> void:
	if state.get("kind", "normal") not in ["normal", "parallel"]:
		return
	state.transitions = []
	for count in _random.randi_range(0, 3 if "kind" in state else 1):
		var transition := {"actions": "take_%s_%d" % [state_name, count], "reenter": true}
		if _random.randf() < 0.85:
			transition.event = _pick(EVENTS + ["done"] if _goes_beyond_scxml else EVENTS)
		if "event" not in transition or _random.randf() < 0.85:
			transition.target = _pick(_names)
		if transition.get("event", "done") == "done" or _random.randf() < 0.3:
			transition.guard = "fuel > %d && !In('%s')" % [_random.randi_range(0, 3), _pick(_names)]
		if _goes_beyond_scxml:
			transition.merge({"reenter": _pick([true, false]), "delay": _pick([0, 0, 0, 0.25, 0.6])}, true)
		state.transitions.append(transition)
	if _goes_beyond_scxml and "kind" in state and _random.randf() < 0.2:
		state.deferred_events = [_pick(EVENTS)]
	for child in state.get("states", {}):
		_add_transitions(state.states[child], child)


func _from_nodes(chart: Dictionary) -> StateMachine:
	var machine := prepare("")
	_add_state_nodes(chart, machine, machine)
	_link_nodes(chart, machine, machine)
	return machine


func _add_state_nodes(state: Dictionary, node: Node, machine: StateMachine) -> void:
	for child_name in state.get("states", {}):
		var written: Dictionary = state.states[child_name]
		var child := State.new()
		child.name = child_name
		child.state_kind = KINDS[written.kind]
		child.deferred_events = written.get("deferred_events", [])
		child.entered.connect(func(): machine.action_requested.emit(StringName(written.on_enter), null))
		child.exited.connect(func(): machine.action_requested.emit(StringName(written.on_exit), null))
		node.add_child(child)
		_add_state_nodes(written, child, machine)


func _link_nodes(state: Dictionary, node: Node, machine: StateMachine) -> void:
	if "initial" in state:
		node.initial_state = machine.find_child(state.initial, true, false)
	for written in state.get("transitions", []):
		var transition := StateTransition.new()
		for key in ["event", "guard", "delay", "reenter"]:
			if key in written:
				transition.set(key, written[key])
		if "target" in written:
			transition.target = machine.find_child(written.target, true, false)
		transition.taken.connect(func(_data): machine.action_requested.emit(StringName(written.actions), null))
		node.add_child(transition)
	for child in state.get("states", {}):
		_link_nodes(state.states[child], node.get_node(child), machine)


func _initial(state: Dictionary) -> String:
	return 'initial="%s"' % state.initial if "initial" in state else ""


func _to_scxml(state: Dictionary) -> String:
	var send := '<send target="#_parent" event="%s"/>'
	var text := ""
	if "on_enter" in state:
		text += "<onentry>%s</onentry><onexit>%s</onexit>\n" % [send % state.on_enter, send % state.on_exit]
	for transition in state.get("transitions", []):
		var parts := ["event", "guard", "target"].map(func(key): return transition.get(key, "").xml_escape())
		text += '<transition event="%s" cond="%s" target="%s">%s</transition>\n' % (parts + [send % transition.actions])
	for id in state.get("states", {}):
		var child: Dictionary = state.states[id]
		if "history" in child.kind:
			var parts := [id, child.kind.trim_suffix("_history"), child.initial]
			text += '<history id="%s" type="%s"><transition target="%s"/></history>\n' % parts
		else:
			var tag: String = "state" if child.kind == "normal" else child.kind
			text += '<%s id="%s" %s>\n%s</%s>\n' % [tag, id, _initial(child), _to_scxml(child), tag]
	return text
