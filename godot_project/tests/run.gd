extends Node
## Runs the tests that `cargo xtask test` asks for, or the scene that a test's `godot_arguments` asks for.

const Runner := preload("res://tests/support/runner.gd")


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() >= 2 and arguments[-2] == "--scene":
		get_tree().change_scene_to_file.call_deferred(arguments[-1])
		return
	# A test that changes the scene must not free the runner.
	await get_tree().process_frame
	get_tree().current_scene = null
	await Runner.new().run(self)
	get_tree().quit()
