extends Label

@onready var machine: StateMachine = $StateMachine


func _ready() -> void:
	machine.action_requested.connect(_on_action_requested)


func _on_action_requested(action: StringName, data: Variant) -> void:
	match action:
		&"show_question":
			text = "Is a tomato a fruit?"
		&"show_score":
			text = "You scored %d." % data
