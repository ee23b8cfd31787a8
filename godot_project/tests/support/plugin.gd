@tool
extends EditorPlugin
## Runs the tests inside the editor, once it has read the project.

const Runner := preload("res://tests/support/runner.gd")


func _ready() -> void:
	if not OS.has_environment(Runner.PLAN):
		return
	var files := EditorInterface.get_resource_filesystem()
	await get_tree().process_frame
	while files.is_scanning():
		await get_tree().process_frame
	# The editor restores its layout over the next few frames.
	for frame in 10:
		await get_tree().process_frame
	await Runner.new().run(self)
	get_tree().quit()
