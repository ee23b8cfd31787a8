extends "res://tests/kit/chart_case.gd"
## Opens the scenes, saves and sync bytes that release 0.1.0 wrote, and the charts that it read. Never change files/.
##
## The ranger's machine is "Camp(Last:shallow Back:deep Tent Fire(Cold Warm)) Work:parallel(Hands(Boot Tally Drive)
## Feet(Stand Pace)) Trip Fright Gone:final". Those in Hands are Rust states. Pace holds the machine Gait,
## "Left Right", and Right holds the machine Toes, "Flat Curled".

const FILES := "res://tests/released/files/"

var gait: StateMachine
var toes: StateMachine


## Instantiates a scene, outside the tree, and has its states and actions write in the journal.
func open(scene: String) -> StateMachine:
	agent = keep(load(FILES + scene + ".tscn").instantiate())
	agent.set("journal", journal)
	for each in agent.find_children("*", "State"):
		each.set("journal", journal)
	for each in agent.find_children("*", "StateTransition"):
		if each.target == null and each.target_name.is_empty():
			each.taken.connect(func(data): note("%s=%s" % [each.event, data]))
	machine = agent.get_node("Machine")
	machine.action_requested.connect(func(action, data): note("%s=%s" % [action, data]))
	gait = agent.find_child("Gait")
	toes = agent.find_child("Toes")
	return machine


## Saves are kept as `JSON.from_native` gives them, which keeps every type.
func read(file: String):
	return JSON.to_native(load(FILES + file + ".json").data)


## A value of each kind that a save could lose.
func treasures() -> Dictionary:
	return {
		&"gold": (1 << 60) + 1,
		&"weight": 2.0,
		&"title": &"ranger",
		&"home": Vector2i(3, -4),
		&"map": PackedByteArray([0, 255]),
		&"pack": {"rope": [1, null, Color.RED], 7: "走"},
	}


func check_treasures(board: StateBlackboard) -> void:
	for key in treasures():
		check_equal(board.get_value(key), treasures()[key], key)
