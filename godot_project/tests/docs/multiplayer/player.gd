extends Node


func _init() -> void:
	var synchronizer := MultiplayerSynchronizer.new()
	var config := SceneReplicationConfig.new()
	config.add_property("Machine:sync_state")
	config.property_set_replication_mode("Machine:sync_state", SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE)
	synchronizer.replication_config = config
	synchronizer.name = "Synchronizer"
	add_child(synchronizer)
