extends State

@export var cast_time := 1.0
