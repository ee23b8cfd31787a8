extends "sample_case.gd"
## Each window is a branch of the tree with a MultiplayerAPI of its own, joined to the others by ENet on loopback.

var _branches: Array[NodePath] = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		for branch in _branches:
			get_tree().set_multiplayer(null, branch)


func test_a_late_joiner_sees_the_right_states_and_each_follows_the_other() -> void:
	var host := _open_window(0)
	await tap(&"drop")
	await tap(&"secondary")
	check_equal(host.own_visitor.machine.get_active_leaves(), [&"Sitting", &"Lit"])

	var guest := _open_window(host.port)
	if not await _sees(guest, host, ["Sitting", "Lit"]):
		return
	check(guest.get_node("Visitors/1/Lantern").visible)
	check_equal(guest.get_node("Visitors/1/Sprite").animation, &"Sitting")

	await _sees(host, guest, ["Standing", "Unlit"])
	guest.send_to_own_visitor(&"dance")
	await _sees(host, guest, ["Dancing", "Unlit"])
	host.send_to_own_visitor(&"lantern")
	await _sees(guest, host, ["Sitting", "Unlit"])
	host.own_visitor.position = Vector2(300.0, 400.0)
	await _until(func(): return guest.get_node("Visitors/1").position == Vector2(300.0, 400.0), "the position")

	guest.free()
	await _until(func(): return host.get_node("Visitors").get_child_count() == 1, "the guest's leaving")


func test_a_guest_is_told_when_the_host_leaves() -> void:
	var host := _open_window(0)
	var guest := _open_window(host.port)
	await _sees(guest, guest, ["Standing", "Unlit"])
	host.free()
	await _until(func(): return guest.get_node("%Status").text == "The host has left", "the news")
	await play([[5, &"move_left", &"primary"]])
	check_equal(guest.get_node("Visitors").get_child_count(), 0)


func _open_window(port: int) -> Node:
	var branch := Node.new()
	add_child(branch)
	get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
	_branches.append(branch.get_path())
	var window: Node = load("res://gallery/online/online.tscn").instantiate()
	window.port = port
	branch.add_child(window)
	return window


func _sees(viewer: Node, other: Node, leaves: Array) -> bool:
	var path := "Visitors/%d/StateMachine" % other.multiplayer.get_unique_id()
	var is_seen := func(): return viewer.has_node(path) and viewer.get_node(path).get_active_leaves().map(str) == leaves
	return await _until(is_seen, str(leaves))


## The network runs on the wall clock, whatever the frame rate.
func _until(condition: Callable, what: String) -> bool:
	var deadline := Time.get_ticks_msec() + 10000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		await get_tree().process_frame
	return check(condition.call(), what + " never arrived")
