extends Node
## One loop over a whole crowd, for a floor. Each call is made by name, as a library's is.

var agents: Array[Object] = []
var states: Array[Object] = []
## What a guard has read.
var value: Variant


func join(state: Node) -> void:
	agents.append(state.owner)
	states.append(state)
