extends "res://tests/support/test_case.gd"
## Builds machines from outlines, and compares all that their states did with one line of text.
##
## The journal holds "+A" for an entry, "-A" for an exit, "A.hook" for a hook that `show_hooks` names, "A>B" for
## `state_changed` after `watch`, and whatever `note` adds.

const Outline := preload("res://tests/kit/outline.gd")
const Actor := preload("res://tests/kit/actor.gd")
const Probe := preload("res://tests/kit/probe.gd")
const FullProbe := preload("res://tests/kit/full_probe.gd")
const GodotProcess := preload("res://tests/kit/godot_process.gd")
const TICK := 1.0 / 60.0

## The machine that `build` or `run` made last, and its agent.
var machine: StateMachine
var agent: Node
var journal: Array = []

var _shown: Array = []
var _kept: Array = []


func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		for node in _kept:
			if is_instance_valid(node) and node.get_parent() == null:
				node.free()


## Frees the node after the test, if it is outside the tree by then.
func keep(node: Node) -> Node:
	_kept.append(node)
	return node


## A machine under an agent of its own, outside the tree. `script` is null for plain State nodes.
func make(outline: String, script: Script = Probe, prefix := "") -> StateMachine:
	var made := StateMachine.new()
	made.name = "Machine"
	Outline.grow(made, outline, new_state.bind("State", script, prefix))
	keep(Actor.new()).add_child(made)
	return made


func new_state(state_name: String, script: Script = Probe, prefix := "") -> State:
	var made: State = script.new() if script else State.new()
	made.name = state_name
	if made is Probe:
		made.journal = journal
		made.prefix = prefix
	if made is FullProbe:
		made.shown = _shown
	return made


func build(outline: String, script: Script = Probe) -> void:
	machine = make(outline, script)
	agent = machine.get_parent()


## Adds the agent to the tree, and forgets the first entries.
func begin(which: StateMachine = machine) -> StateMachine:
	add_child(which.get_parent())
	journal.clear()
	return which


func run(outline: String, script: Script = Probe) -> void:
	build(outline, script)
	begin()


## Finds a node by path or by name, without asking the machine.
func state(path: String, which: StateMachine = machine) -> State:
	return which.get_node(path) if which.has_node(path) else which.find_child(path, true, false)


## Adds a StateTransition node. An empty `from` is any state, and an empty `to` is no target.
func route(from: String, to: String, event := "", properties := {}, which: StateMachine = machine) -> StateTransition:
	var transition := StateTransition.new()
	transition.event = event
	if to != "":
		transition.target = state(to, which)
	for key in properties:
		transition.set(key, properties[key])
	(which if from == "" else state(from, which)).add_child(transition, true)
	return transition


## Calls `callable` each time the hook runs. Its result answers "event", "can_enter" and "can_exit".
func on(path: String, hook: String, callable: Callable, which: StateMachine = machine) -> void:
	state(path, which).reactions[hook] = {callable = callable, once = false}


func once(path: String, hook: String, callable: Callable, which: StateMachine = machine) -> void:
	state(path, which).reactions[hook] = {callable = callable, once = true}


## One Callable that calls these in turn.
func in_turn(callables: Array) -> Callable:
	return func(): return callables.map(func(callable): return callable.call())


func note(text) -> void:
	journal.append(str(text))


## Writes "!label" when the transition is taken.
func label(transition: StateTransition, text: String) -> void:
	transition.taken.connect(func(_data): note("!" + text))


func show_hooks(hooks: Array) -> void:
	_shown.assign(hooks)


func watch(which: StateMachine = machine) -> void:
	which.state_changed.connect(func(from, to): note("%s>%s" % [from, to]))
	which.finished.connect(note.bind("finished"))
	which.event_unhandled.connect(func(event, _data): note("?" + event))


func ticks(count: int, which: StateMachine = machine) -> void:
	for i in count:
		which.advance(TICK)


## Compares all that happened since the last call.
func check_journal(expected: String, message := "") -> void:
	check_equal(" ".join(journal), expected, message)
	journal.clear()


func check_leaves(expected: String, which: StateMachine = machine) -> void:
	check_equal(" ".join(which.get_active_leaves()), expected, "the active leaves")


## Expects one error that gives the machine's path and all of `parts`.
func expect_machine_error(parts: Array, which: StateMachine = machine) -> void:
	expect_error(parts + [str(which.get_path())])
