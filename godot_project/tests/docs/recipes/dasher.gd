extends Node2D

var dash_cooldown := 1.0

@onready var machine: StateMachine = $Machine


func _ready() -> void:
	machine.add_transition("Walk", "Dash", "dash").cooldown_expression = "dash_cooldown"
	machine.add_transition("Dash", "Walk").delay = 0.2


func dash(direction: Vector2) -> bool:
	return machine.send_event("dash", direction)
