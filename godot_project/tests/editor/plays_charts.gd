extends SceneTree
## Sends the same events to the machine of each scene on the command line, and prints what it does.

const EVENTS := ["answered", "push", "open", "go", "stop", "go.far"]


func _initialize() -> void:
	await process_frame
	for path in OS.get_cmdline_user_args():
		var scene: Node = load(path).instantiate()
		var machine: StateMachine = scene.get_node("Machine")
		var story := []
		machine.auto_advance = false
		machine.action_requested.connect(func(action, data): story.append([action, data]))
		machine.state_changed.connect(func(_from, to): story.append(to))
		root.add_child(scene)
		seed(1)
		for step in 120:
			if not machine.is_running() or step % 40 == 0:
				machine.start()
			machine.blackboard.set_value("hasKey", step % 3 == 0)
			machine.send_event(EVENTS[randi() % EVENTS.size()], randf() < 0.7)
			machine.advance(0.5)
		print("story ", story)
		scene.free()
	quit()
