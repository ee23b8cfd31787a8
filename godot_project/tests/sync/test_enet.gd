extends "res://tests/kit/chart_case.gd"
## This process hosts; two more Godot processes join it over ENet on the loopback address, one of them late.

const World := preload("res://tests/sync/world.gd")


func test_on_change():
	await _session(SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE)


func test_always():
	await _session(SceneReplicationConfig.REPLICATION_MODE_ALWAYS)


func _session(mode):
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	check_equal(peer.create_server(0), OK)
	var world := World.new(peer, mode)
	world.shared.auto_advance = false
	add_child(world)
	var arguments := godot_arguments("res://tests/sync/peer.tscn", [str(peer.host.get_local_port()), str(mode)])
	var early := GodotProcess.new(arguments)
	await _until(func(): return world.multiplayer.get_peers().size() == 1)
	var told := {High = "-Idle +Fight +Legs +Walk +Arms +Aim +High", Run = "-Walk +Run", Low = "-High +Low"}
	for target in told:
		world.shared.change_state(target)
		await _until(func(): return early.lines().has(told[target]))
	var late := GodotProcess.new(arguments)
	await _until(func(): return not late.lines().is_empty())
	world.shared.change_state("Rest")
	var last := ["-Low -Aim +Rest", "left in Run Rest Lit"]
	await _until(func(): return early.lines().has(last[0]) and late.lines().has(last[0]))
	var path := world.get_path()
	world.free()
	get_tree().set_multiplayer(null, path)
	check_equal(_story(early), told.values() + last)
	check_equal(_story(late), ["-Idle +Fight +Legs +Run +Arms +Aim +Low"] + last)


## Some release templates fail to disconnect their own signals when a connection ends, with or without a machine.
func _story(client: GodotProcess) -> Array:
	return client.finish().filter(func(line): return OS.is_debug_build() or "disconnect" not in line)


func _until(condition: Callable):
	var deadline := Time.get_ticks_msec() + GodotProcess.PATIENCE_MSEC
	while not condition.call() and check(Time.get_ticks_msec() < deadline, "a client fell silent"):
		OS.delay_msec(5)
		await process_frames(1)
