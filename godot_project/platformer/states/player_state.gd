class_name PlayerState
extends State
## What the player's states share.

var player: Player


func _setup() -> void:
	player = agent as Player


## Starts a jump, if the event asks for one and there is ground to jump from.
func try_jump(event: StringName) -> bool:
	if event != &"jump" or not player.is_on_floor():
		return false
	change_state(&"Jump")
	return true
