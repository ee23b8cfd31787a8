extends State
## Makes random requests from its hooks. They depend only on what it saves, so a loaded state goes on alike.

const RandomChart := preload("res://tests/kit/random_chart.gd")

var journal: Array
var throws := 0


func _enter():
	_throw("enter", 0.2)


func _exit():
	_throw("exit", 0.1)


func _physics_update(_delta):
	_throw("physics", 0.03)


func _handle_event(event, data):
	return _throw("%s=%s" % [event, data], 0.05)


func _save():
	return throws


func _load(saved):
	throws = saved


func _throw(what, chance) -> bool:
	journal.append("%s %s %.4f %s %d" % [name, what, time_in_state, event_data, last_result])
	throws += 1
	var rng := RandomNumberGenerator.new()
	rng.seed = hash([name, throws])
	if rng.randf() >= chance:
		return false
	RandomChart.poke(rng, machine)
	return true
