extends Node

var health := 100
var distance := 2.0

@onready var machine: StateMachine = $Machine


func _ready() -> void:
	_add_move("Calm", "Bite", 3.0).guard = "distance < 3"
	_add_move("Calm", "Spit", 1.0)
	_add_move("Enraged", "Claw", 1.0)
	_add_move("Enraged", "Firestorm", 4.0).cooldown = 10.0
	var enrage := machine.add_transition("Calm", "Enraged")
	enrage.guard = "health <= 50"
	enrage.priority = 1.0


func _add_move(phase: String, move: String, weight: float) -> StateTransition:
	machine.add_transition(move, phase + "/Choose").delay = 1.0
	var pick := machine.add_transition(phase + "/Choose", move)
	pick.weight = weight
	return pick
