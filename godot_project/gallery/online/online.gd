extends Node2D
## Hosts a game that only this computer can reach, or joins it when started with `--join=PORT`.

const VISITOR := preload("visitor.tscn")
const ADDRESS := "127.0.0.1"
const JOIN_ARGUMENT := "--join="

## The port to join. With 0, this window hosts on any free port, and stores it here.
var port := 0
var own_visitor: Walker

@onready var _spawner: MultiplayerSpawner = $MultiplayerSpawner
@onready var _status: Label = %Status


func _ready() -> void:
	_spawner.spawn_function = _make_visitor
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with(JOIN_ARGUMENT):
			port = argument.trim_prefix(JOIN_ARGUMENT).to_int()
	var error := _host() if port == 0 else _join()
	if error != OK:
		_status.text = "No network: " + error_string(error)


func _exit_tree() -> void:
	multiplayer.multiplayer_peer.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func open_window() -> void:
	var project := ProjectSettings.globalize_path("res://")
	OS.create_instance(["--path", project, scene_file_path, "--", JOIN_ARGUMENT + str(port)])


func send_to_own_visitor(event: StringName) -> void:
	if is_instance_valid(own_visitor):
		own_visitor.machine.send_event(event)


func _host() -> Error:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(ADDRESS)
	var error := peer.create_server(0)
	if error == OK:
		port = peer.host.get_local_port()
		multiplayer.multiplayer_peer = peer
		multiplayer.peer_connected.connect(_spawner.spawn)
		multiplayer.peer_disconnected.connect(_remove_visitor)
		_spawner.spawn(multiplayer.get_unique_id())
		_status.text = "Hosting on %s:%d" % [ADDRESS, port]
	return error


func _join() -> Error:
	var peer := ENetMultiplayerPeer.new()
	var error := peer.create_client(ADDRESS, port)
	if error == OK:
		multiplayer.multiplayer_peer = peer
		multiplayer.connected_to_server.connect(_status.set_text.bind("Joined %s:%d" % [ADDRESS, port]))
		multiplayer.connection_failed.connect(_status.set_text.bind("Nobody is hosting on port %d" % port))
		multiplayer.server_disconnected.connect(_status.set_text.bind("The host has left"))
		_status.text = "Joining..."
	return error


## Runs on every peer, for every peer.
func _make_visitor(peer_id: int) -> Node:
	var visitor := VISITOR.instantiate() as Walker
	visitor.name = str(peer_id)
	visitor.position = Vector2(500.0 + 130.0 * ($Visitors.get_child_count() % 5), 450.0)
	visitor.set_multiplayer_authority(peer_id)
	var is_own := peer_id == multiplayer.get_unique_id()
	if is_own:
		own_visitor = visitor
	var overlay: StateMachineOverlay = %OwnOverlay if is_own else %OtherOverlay
	visitor.ready.connect(func() -> void: overlay.machine = visitor.machine)
	visitor.ready.connect(overlay.show)
	return visitor


func _remove_visitor(peer_id: int) -> void:
	$Visitors.get_node(str(peer_id)).queue_free()
