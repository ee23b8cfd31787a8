extends Node

@onready var machine: StateMachine = $Machine


func share() -> String:
	machine.export_chart_file("user://boss.scxml")
	var diagram := machine.export_chart_text("mermaid")
	for loss: String in diagram.losses:
		print(loss)
	return diagram.text
