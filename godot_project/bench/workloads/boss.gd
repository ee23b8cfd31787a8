extends "res://bench/workloads/boss_base.gd"
## The boss's own chart and scripts.

const SCENE: String = "res://gallery/duel/boss.tscn"


func build_agent() -> Node:
	var boss := DuelFighter.new()
	boss.max_health = MAX_HEALTH
	boss.body_radius = BODY_RADIUS
	return boss


func build_machine(_states: int) -> Node:
	var boss := (load(SCENE) as PackedScene).instantiate()
	var machine: StateMachine = boss.get_node(^"StateMachine")
	machine.state_animator = null
	for art in machine.find_children("*", "Node3D", true, false):
		art.free()
	for node in machine.find_children("*", "", true, false):
		node.scene_file_path = ""
		node.owner = null
		if node is State:
			node.state_animation = &""
			node.finish_with_animation = false
	var roared: StateTransition = machine.get_node(^"Fight/Roar/Finish")
	roared.event = &""
	roared.delay = ROAR_SECONDS
	machine.owner = null
	boss.remove_child(machine)
	boss.free()
	return machine


func equip(machine: Node) -> void:
	var boss: DuelFighter = machine.get_parent()
	var health := place(boss)
	boss.ready.connect(boss.set.bind(&"health", health))
