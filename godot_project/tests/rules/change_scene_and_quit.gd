extends Node
## A game that changes scene and then quits, each time with a machine that has all kinds of work pending.


func _ready():
	await get_tree().process_frame
	get_tree().current_scene = null
	var level := Node.new()
	var machine := StateMachine.new()
	var walk := Walk.new()
	walk.name = "Walk"
	level.add_child(machine)
	machine.add_child(walk)
	machine.owner = level
	walk.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	for i in 2:
		get_tree().change_scene_to_packed(scene)
		for frame in 4:
			await get_tree().process_frame
	printerr("quitting")
	get_tree().quit()


class Walk:
	extends State

	func _enter():
		printerr("entered ", name)
		listen_in_state(get_tree().process_frame, "frame")
		machine.send_event_after(60.0, "late", RefCounted.new())
		blackboard.set_value("thing", RefCounted.new(), 60.0)
		await wait_in_state(60.0)
		printerr("resumed")

	func _physics_update(_delta):
		blackboard.set_value("agent", agent.name)
