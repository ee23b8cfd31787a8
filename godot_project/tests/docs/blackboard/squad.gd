extends Node

var board := StateBlackboard.new()


func enlist(machine: StateMachine) -> void:
	machine.blackboard.parent = board


func raise_alarm() -> void:
	board.set_value("alarm", true, 10.0)
