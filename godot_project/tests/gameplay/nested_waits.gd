extends State
## Waits six times for a second, at several depths of helpers.

var completions := 0


func _enter():
	await _twice()
	await _deeper()
	completions += 1


func _deeper():
	await _twice()
	await _twice()


func _twice():
	await wait_in_state(1.0)
	await wait_in_state(1.0)
