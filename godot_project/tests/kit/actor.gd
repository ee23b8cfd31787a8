extends Node
## An agent with members for guards to read and signals for states to listen to.

signal rang
signal struck(amount)
signal moved(from, to)

var health := 10
var target = null
var asked := 0


func is_hurt():
	asked += 1
	return health < 10
