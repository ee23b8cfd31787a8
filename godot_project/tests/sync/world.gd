extends "res://tests/docs/multiplayer/player.gd"
## What the host and each client have alike: a synchronised machine, and one that is not.

const Outline := preload("res://tests/kit/outline.gd")

var shared: StateMachine
var local: StateMachine


func _init(peer: ENetMultiplayerPeer, mode: SceneReplicationConfig.ReplicationMode):
	super()
	name = "World"
	shared = _add_machine("Machine", "Idle Fight:parallel(Legs(Walk Run) Arms(Rest Aim(Low High)))")
	# The host never advances, so only a client that decided for itself would take these.
	shared.add_transition("Idle", "Fight").delay = 0.01
	shared.add_transition("Run", "Walk").delay = 0.01
	local = _add_machine("Local", "Dark Lit")
	$Synchronizer.replication_config.property_set_replication_mode("Machine:sync_state", mode)
	var api := SceneMultiplayer.new()
	tree_entered.connect(func(): get_tree().set_multiplayer(api, get_path()))
	tree_entered.connect(func(): api.multiplayer_peer = peer)
	tree_exited.connect(peer.close)


func _add_machine(machine_name, outline) -> StateMachine:
	var machine := StateMachine.new()
	machine.name = machine_name
	Outline.grow(machine, outline, func(): return State.new())
	add_child(machine)
	return machine
