extends "res://bench/workloads/enemy_base.gd"
## The enemy with scripted states. They read the blackboard, and polled guards read the agent.


class Counted:
	extends State
	var calls: int = 0
	var runner: Runner

	func _setup() -> void:
		runner = agent as Runner

	func _enter() -> void:
		calls += 1

	func _exit() -> void:
		calls += 1


class Closing:
	extends Counted

	func _physics_update(delta: float) -> void:
		calls += 1
		runner.distance -= blackboard.get_value(&"speed") * delta


class Striking:
	extends Counted

	func _enter() -> void:
		calls += 1
		runner.distance = FAR


func build_machine(_states: int) -> Node:
	var machine := StateMachine.new()
	machine.initial_values = VALUES.duplicate()
	add(machine, Closing.new(), "Patrol")
	add(machine, Closing.new(), "Chase")
	add(machine, Striking.new(), "Attack")
	add(machine, Counted.new(), "Dead")
	machine.add_transition(&"", &"Dead").guard = "health <= 0.0"
	machine.add_transition(&"Patrol", &"Chase").guard = "distance < 6.0"
	machine.add_transition(&"Chase", &"Attack").guard = "distance < reach"
	machine.add_transition(&"Chase", &"Patrol").guard = "distance > 12.0"
	machine.add_transition(&"Attack", &"Patrol").delay = ATTACK_SECONDS
	return machine
