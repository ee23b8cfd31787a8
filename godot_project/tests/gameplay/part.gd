extends State

@export var wind_up := 0.0

var _has_landed := false


func land():
	_has_landed = true
	send_event("landed")


func has_landed():
	return _has_landed
