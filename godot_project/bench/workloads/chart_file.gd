extends "res://bench/workload.gd"
## States from a chart file, with no State nodes.

const PATH: String = "user://bench.scxml"


func build_machine(states: int) -> Node:
	var text := '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">'
	for state_name in state_names(states):
		text += '<state id="%s"><transition event="go" target="Last"/></state>' % state_name
	FileAccess.open(PATH, FileAccess.WRITE).store_string(text + "</scxml>")
	var machine := StateMachine.new()
	machine.chart_file = PATH
	return machine
