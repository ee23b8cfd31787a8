extends "res://bench/workloads/boss_base.gd"
## The boss by hand: one flat row of states, with the same moves, cooldowns and weights.

const Twin := preload("res://bench/twin_boss.gd")


func build_agent() -> Node:
	return Twin.new()


## The twin adds its states to this as it gets ready.
func build_machine(_states: int) -> Node:
	return Node.new()


func equip(machine: Node) -> void:
	var boss: Twin = machine.get_parent()
	boss.health = place(boss)
