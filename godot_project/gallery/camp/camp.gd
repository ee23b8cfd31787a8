class_name Camp
extends Node2D
## Gives the guards one blackboard to share, and saves and loads the whole scene.

@export var save_path := "user://camp.save"

var squad := StateBlackboard.new()


func _ready() -> void:
	for actor in $Actors.get_children():
		if actor is CampGuard:
			# Each guard keeps its health to itself, and looks here for any key that it lacks.
			(actor as CampGuard).machine.blackboard.parent = squad


func save_game() -> void:
	var saved := {"squad": squad.save_values()}
	for actor in _actors():
		saved[actor.name] = {"position": actor.position, "machine": _machine_of(actor).save_state()}
	var file := FileAccess.open(save_path, FileAccess.WRITE)
	_notify("Saved" if file and file.store_var(saved) else "Could not write " + save_path)


func load_game() -> void:
	var file := FileAccess.open(save_path, FileAccess.READ)
	var saved: Variant = file.get_var() if file else null
	var names := _actors().map(func(actor: Node) -> StringName: return actor.name)
	if saved is not Dictionary or not saved.has_all(names + ["squad"]):
		_notify("There is no save to load")
		return
	var is_whole := squad.load_values(saved["squad"]) == OK
	for actor in _actors():
		actor.position = saved[actor.name]["position"]
		is_whole = _machine_of(actor).load_state(saved[actor.name]["machine"]) == OK and is_whole
	_notify("Loaded" if is_whole else "Part of the save could not be loaded")


func _actors() -> Array[Node2D]:
	var actors: Array[Node2D] = [$Sky]
	actors.append_array($Actors.get_children())
	return actors


func _machine_of(actor: Node) -> StateMachine:
	return actor.get_node(^"StateMachine")


func _notify(message: String) -> void:
	var notice: Label = %Notice
	notice.text = message
	notice.show()
	notice.create_tween().tween_callback(notice.hide).set_delay(1.5)
