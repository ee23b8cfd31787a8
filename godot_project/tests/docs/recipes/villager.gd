extends Node

var hunger := 0.0
var tiredness := 0.0

@onready var machine: StateMachine = $Machine


func _ready() -> void:
	var scores := {"Eat": "hunger", "Sleep": "tiredness * tiredness", "Wander": "0.2"}
	for activity: String in scores:
		machine.add_transition("Think", activity).priority_expression = scores[activity]
		machine.add_transition(activity, "Think").delay = 2.0
