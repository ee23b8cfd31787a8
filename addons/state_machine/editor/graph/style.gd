@tool
extends RefCounted
## The graph's colours and fonts, taken from the editor's theme.

enum Ink { PLAIN, DIM, GUARD, DELAY, WARNING, ERROR }

const TITLE_SIZE: int = 14
const TEXT_SIZE: int = 12
## No text is drawn smaller than this, at any zoom.
const SMALLEST_SIZE: int = 11
const LINE_HEIGHT: int = 17
const _ICONS: Dictionary = {
	&"StateMachine": "state_machine.svg", &"State": "state.svg", &"StateTransition": "state_transition.svg"
}

var font: Font
var bold: Font
var background: Color
var line: Color
var border: Color
var accent: Color
var active: Color
var inks: Array[Color]


func _init() -> void:
	var theme := EditorInterface.get_editor_theme()
	font = theme.get_font(&"main", &"EditorFonts")
	bold = theme.get_font(&"bold", &"EditorFonts")
	var panel := theme.get_stylebox(&"panel", &"GraphEdit") as StyleBoxFlat
	background = color(&"base_color").blend(panel.bg_color) if panel else color(&"base_color")
	var is_dark := background.get_luminance() < 0.5
	var contrast := Color.WHITE if is_dark else Color.BLACK
	line = background.lerp(contrast, 0.58)
	border = background.lerp(contrast, 0.36)
	accent = color(&"accent_color")
	active = Color("5fdc8a") if is_dark else Color("12833c")
	inks = [
		background.lerp(contrast, 0.9),
		background.lerp(contrast, 0.64),
		Color("8fc1ff") if is_dark else Color("1c56a8"),
		Color("d3a8f5") if is_dark else Color("7a36b5"),
		color(&"warning_color").darkened(0.0 if is_dark else 0.25),
		color(&"error_color"),
	]


## Screen pixels for each of the picture's at a zoom of 1. In a shrunken editor, the graph's text would be too small.
static func unit() -> float:
	return maxf(EditorInterface.get_editor_scale(), 1.0)


static func color(color_name: StringName) -> Color:
	return EditorInterface.get_editor_theme().get_color(color_name, &"Editor")


## One of the editor's icons, or of the addon's classes.
static func icon(icon_name: StringName) -> Texture2D:
	if not _ICONS.has(icon_name):
		return EditorInterface.get_editor_theme().get_icon(icon_name, &"EditorIcons")
	var path: String = "res://addons/state_machine/icons/" + _ICONS[icon_name]
	# On a project's first opening, the plugin starts before the icons are imported.
	return load(path) if ResourceLoader.exists(path) else icon(&"Node")


## The fill of a box. Leaves stand out most, and each level of nesting differs from the one round it.
func fill(depth: int, is_leaf: bool) -> Color:
	if background.get_luminance() < 0.5:
		return background.lerp(Color.WHITE, 0.15 if is_leaf else 0.06 - 0.035 * (depth % 2))
	return background.lerp(accent, 0.12) if is_leaf else background.darkened(0.04 - 0.03 * (depth % 2))
