extends Node

var saved: Dictionary
var result: Error = FAILED


func _ready():
	result = $Machine.load_state(saved)
