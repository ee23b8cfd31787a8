extends "res://bench/workloads/enemy_base.gd"
## The enemy as a chart file, with no script. A chart has no update hook, so its polled guards work the distance out.


func _init() -> void:
	super()
	# One change more or less among the few that are counted.
	slack = 0.12


func build_agent() -> Node:
	return Node.new()


func build_machine(_states: int) -> Node:
	var machine := StateMachine.new()
	machine.chart_file = "res://bench/workloads/enemy.json"
	return machine


func calls_in_frames(_frames: int) -> int:
	return 3


func calls(machine: Node) -> int:
	return (machine as StateMachine).blackboard.get_value(&"changes")
