extends "res://bench/workload.gd"
## States from a chart file that the game has just written, so each spawn has to see whether it has changed.

const PATH: String = "user://bench.scxml"


func build_machine(states: int) -> Node:
	var text := '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">'
	for state_name in state_names(states):
		text += '<state id="%s"><transition event="go" target="Last"/></state>' % state_name
	FileAccess.open(PATH, FileAccess.WRITE).store_string(text + "</scxml>")
	var machine := StateMachine.new()
	machine.chart_file = PATH
	return machine
