extends "res://tests/support/test_case.gd"
## What the tests of the example scenes share.


func _enter_tree() -> void:
	# Debian's release template of Godot 4.6.3 fails to undo the engine's own connections, in any project:
	# when a child leaves a Container, and when a multiplayer session ends.
	if not OS.is_debug_build():
		for signal_name in ["size_flags_changed", "visibility_changed", "tree_exited"]:
			allow_messages(["disconnect a nonexistent connection", "Signal: '%s', callable: ''" % signal_name])


func open(path: String) -> Node:
	var scene: Node = load(path).instantiate()
	add_child(scene)
	return scene


## Plays steps of `[ticks, action, ...]` on the keyboard.
func play(steps: Array) -> void:
	var replay := Replay.new()
	add_child(replay)
	await replay.play(steps)
	replay.queue_free()


func tap(action: StringName) -> void:
	await play([[1, action], [1]])


func seconds(duration: float) -> void:
	await physics_frames(roundi(duration * Engine.physics_ticks_per_second))


## A list that gains each state that the machine changes to.
func watch(machine: StateMachine) -> Array:
	var states := []
	machine.state_changed.connect(func(_from, to): states.append(to))
	return states
