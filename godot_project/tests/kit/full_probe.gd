extends "res://tests/kit/probe.gd"
## A probe with every hook. It writes "Name.hook" for the hooks in `shown`.

var shown: Array = []
var deltas: Array = []
var events: Array = []
var memory = null


func _setup():
	_note("setup").call()


func _resume():
	_note("resume").call()


func _update(_delta):
	_note("update").call()


func _physics_update(delta):
	deltas.append(delta)
	_note("physics").call()


func _handle_input(_event):
	_note("input").call()


func _handle_event(event, data):
	events.append([String(event), data])
	return is_same(_note("event").call(), true)


func _can_enter():
	return not is_same(_note("can_enter").call(), false)


func _can_exit():
	return not is_same(_note("can_exit").call(), false)


func _save():
	_note("save").call()
	return memory


func _load(saved):
	memory = saved
	_note("load").call()


func _note(hook) -> Callable:
	if hook in shown:
		journal.append("%s%s.%s" % [prefix, name, hook])
	return _reaction(hook)
