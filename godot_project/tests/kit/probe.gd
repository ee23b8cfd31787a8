extends State
## Writes "+Name" and "-Name" in a journal, and runs whatever a test has hung on its hooks.

var journal: Array = []
var prefix := ""
var reactions := {}


func _enter():
	journal.append("+%s%s" % [prefix, name])
	_reaction("enter").call()


func _exit():
	journal.append("-%s%s" % [prefix, name])
	_reaction("exit").call()


## The hook itself makes the call, since Godot won't free an object from inside a call to one of its own methods.
func _reaction(hook) -> Callable:
	if not reactions.has(hook):
		return _do_nothing
	var reaction = reactions[hook]
	if reaction.once:
		reactions.erase(hook)
	return reaction.callable


func _do_nothing():
	pass
