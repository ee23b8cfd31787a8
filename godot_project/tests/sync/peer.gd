extends Node
## A client of test_enet.gd. It writes a line for each change that it is told of, and ends when the host goes.

const World := preload("res://tests/sync/world.gd")

var _journal := []


func _ready():
	var arguments := OS.get_cmdline_user_args()
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", int(arguments[0]))
	var world := World.new(peer, int(arguments[1]))
	add_child(world)
	for state in World.Outline.states_under(world.shared):
		state.entered.connect(func(): _journal.append("+" + state.name))
		state.exited.connect(func(): _journal.append("-" + state.name))
	world.multiplayer.server_disconnected.connect(_report_and_quit.bind(world))


func _process(_delta):
	if not _journal.is_empty():
		printerr(" ".join(_journal))
		_journal.clear()


func _report_and_quit(world):
	world.local.change_state("Lit")
	printerr("left in ", " ".join(world.shared.get_active_leaves() + world.local.get_active_leaves()))
	get_tree().quit()
