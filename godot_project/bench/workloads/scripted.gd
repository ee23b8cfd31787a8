extends "res://bench/workload.gd"
## A flat machine of scripted State nodes.


class Counted:
	extends State
	var calls: int = 0

	func _enter() -> void:
		calls += 1

	func _exit() -> void:
		calls += 1


class Ticking:
	extends Counted

	func _physics_update(_delta: float) -> void:
		calls += 1


func build_machine(states: int) -> Node:
	return fill(StateMachine.new(), Ticking, states)
