extends "res://bench/workloads/enemy_base.gd"
## The enemy with Rust states, and its data on a Rust agent.

var _blueprint := BenchStates.enemy()


func build_agent() -> Node:
	return BenchEnemy.new()


func equip(machine: Node) -> void:
	_blueprint.attach(machine)


## The agent counts its steps.
func calls_in_frames(_frames: int) -> int:
	return ROUND - 30


func calls(machine: Node) -> int:
	return (machine.get_parent() as BenchEnemy).get_steps()
