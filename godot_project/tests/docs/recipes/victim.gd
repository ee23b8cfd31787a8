extends Node

var health := 3

@onready var machine: StateMachine = $Machine


func _ready() -> void:
	var stun := machine.add_transition("Alive", "", "hit")
	stun.taken.connect(func(seconds: float) -> void: machine.push_state("Stunned", seconds))
	var die := machine.add_transition("", "Dead", "hit")
	die.guard = "health <= 0"
	die.priority = 1.0
	die.force = true


func take_hit(stun_seconds: float) -> void:
	health -= 1
	machine.send_event("hit", stun_seconds)
