@tool
extends PanelContainer
## Shows the keys or gamepad buttons of some input actions, and reports when one is pressed or the hint is clicked.

signal pressed

const PAD_BUTTONS: Array[String] = [
	"A", "B", "X", "Y", "Back", "Home", "Start", "L3", "R3", "LB", "RB", "Up", "Down", "Left", "Right"
]

@export var text := ""
@export var actions: Array[StringName] = []

var _shows_gamepad := false


func _ready() -> void:
	(%Text as Label).text = text
	if pressed.has_connections() and not Engine.is_editor_hint():
		mouse_default_cursor_shape = Control.CURSOR_POINTING_HAND
	_show_keys()


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		pressed.emit()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventKey if _shows_gamepad else event is InputEventJoypadButton:
		_shows_gamepad = not _shows_gamepad
		_show_keys()
	for action in actions:
		if event.is_action_pressed(action):
			pressed.emit()


func _show_keys() -> void:
	for cap in %Keys.get_children():
		cap.free()
	for action in actions:
		var cap := Label.new()
		cap.theme_type_variation = &"KeyCap"
		cap.text = _key_name(action)
		%Keys.add_child(cap)


func _key_name(action: StringName) -> String:
	# In the editor, InputMap holds the editor's own actions.
	for event: InputEvent in ProjectSettings.get_setting("input/" + action)["events"]:
		if _shows_gamepad and event is InputEventJoypadButton:
			return PAD_BUTTONS[(event as InputEventJoypadButton).button_index]
		if not _shows_gamepad and event is InputEventKey:
			return (event as InputEventKey).as_text_physical_keycode()
	return action
