extends State
## Hands every hook to the chaos run as its last act, since the run may free this state.

var chaos: Node
var is_entered := false


func _setup():
	chaos.in_hook(self)


func _enter():
	chaos.check_pairing(self, true)
	chaos.in_hook(self)


func _exit():
	chaos.check_pairing(self, false)
	chaos.in_hook(self)


func _resume():
	is_entered = true
	chaos.in_hook(self)


func _update(_delta):
	chaos.in_hook(self)


func _physics_update(_delta):
	chaos.in_hook(self)


func _handle_input(_event):
	chaos.in_hook(self)


func _handle_event(_event, _data):
	return chaos.in_hook(self)


func _can_enter():
	return not chaos.in_hook(self)


func _can_exit():
	return not chaos.in_hook(self)


func _save():
	return chaos.in_hook(self)


func _load(_saved):
	chaos.in_hook(self)


func wait_and_act(seconds):
	await wait_in_state(seconds)
	chaos.in_handler()


func fail():
	chaos.deliberate_script_error()
