extends Replay
## What `--replay` runs: plays the winning run, prints the states, and quits with 1 unless the goal was reached.

const Platformer := preload("platformer.gd")

@onready var _game: Platformer = get_parent()


func _ready() -> void:
	_print_state(_game.machine.current_state)
	_game.player_state_changed.connect(_print_state)
	await play(WINNING_RUN)
	print("%s, with %d gems." % ["Reached the goal" if _game.is_won else "Missed the goal", _game.gems])
	get_tree().quit(0 if _game.is_won else 1)


func _print_state(state: StringName) -> void:
	var at := _game.player.position
	print("tick %4d  %-4s  at (%.0f, %.0f)" % [Engine.get_physics_frames(), state, at.x, at.y])
