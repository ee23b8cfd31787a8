extends Node

var health: int = 10
var can_see_player: bool = false

@onready var machine: StateMachine = $Machine


func _ready() -> void:
	machine.add_transition("Patrol", "Chase", "noise", func() -> bool: return health > 3)
	machine.add_transition("", "Dead").guard = "health <= 0"
	var give_up := machine.add_transition("Chase", "Patrol")
	give_up.guard = "not can_see_player"
	give_up.delay = 2.0
