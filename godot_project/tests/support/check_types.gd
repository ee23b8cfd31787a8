extends SceneTree
## Compiles every script but the tests, with untyped declarations and each of Godot's usual warnings as errors.

const Scripts := preload("res://tests/support/scripts.gd")
const WARNINGS: String = "debug/gdscript/warnings/"
const WARN: int = 1
const ERROR: int = 2


func _initialize() -> void:
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with(WARNINGS) and is_same(ProjectSettings.get_setting(setting.name), WARN):
			ProjectSettings.set_setting(setting.name, ERROR)
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", ERROR)
	# Addons are exempt unless told otherwise: by the first setting until Godot 4.5, and by the second since.
	ProjectSettings.set_setting(WARNINGS + "exclude_addons", false)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})
	ProjectSettings.settings_changed.emit()

	var failed := false
	for path in Scripts.under("res://"):
		if not path.begins_with("res://tests/"):
			failed = Scripts.compile(path) != OK or failed
	quit(int(failed))
