extends State
## A guard hears spells only while it is watching: the connection ends with this state.


func _enter() -> void:
	listen_in_state((agent as CampGuard).wizard.cast, &"cast")


# Loading a save does not run `_enter`.
func _resume() -> void:
	_enter()
