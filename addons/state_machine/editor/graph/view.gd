@tool
extends GraphEdit
## Shows a chart, with panning, zooming and tooltips.

signal part_pressed(part: Picture.Part)
signal part_activated(part: Picture.Part)

const Canvas := preload("canvas.gd")
const Picture := preload("picture.gd")
const Style := preload("style.gd")

const _MARGIN: float = 20.0

var canvas := Canvas.new()
var picture: Picture:
	get:
		return canvas.picture

var _hint := Label.new()
var _buttons: Dictionary[Button, StringName] = {}
## Until the user pans or zooms, the whole chart stays in view.
var _is_fitted: bool = true
var _fitted_offset := Vector2.ZERO


func _init() -> void:
	minimap_enabled = false
	show_grid = false
	snapping_enabled = false
	show_arrange_button = false
	show_grid_buttons = false
	show_minimap_button = false
	zoom_min = 0.02
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	tooltip_auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_child(canvas)
	# GraphEdit has just made it take clicks, each of which would raise it over what is drawn on top.
	canvas.mouse_filter = MOUSE_FILTER_IGNORE
	_hint.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_hint.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	_hint.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_hint.set_anchors_preset(PRESET_FULL_RECT)
	add_child(_hint)
	add_button(&"CenterView", "Fit the whole chart in view. (F)", fit)
	resized.connect(_keep_fitted, CONNECT_DEFERRED)
	draw.connect(_follow_zoom)
	mouse_exited.connect(_hover.bind(null))


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		canvas.style = Style.new()
		var scheme: int = EditorInterface.get_editor_settings().get_setting(
			"editors/panning/sub_editors_panning_scheme"
		)
		panning_scheme = scheme as PanningScheme
		for button: Button in _buttons:
			button.icon = Style.icon(_buttons[button])
		show_chart(picture.chart if picture else {}, _hint.text)


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if event is InputEventMouseMotion:
		_hover(part_under((event as InputEventMouseMotion).position))
	elif click and click.button_index == MOUSE_BUTTON_LEFT and not Input.is_key_pressed(KEY_SPACE):
		accept_event()
		if click.pressed:
			(part_activated if click.double_click else part_pressed).emit(part_under(click.position))
	elif (
		event is InputEventKey and event.is_pressed() and (event as InputEventKey).get_keycode_with_modifiers() == KEY_F
	):
		accept_event()
		fit()


func _get_tooltip(at: Vector2) -> String:
	var part := part_under(at)
	var text := "\n".join(part.details).strip_edges() if part else ""
	return "" if part is Picture.Box and text == (part as Picture.Box).title else text


## Draws a chart. The hint shows in its place if it has no states.
func show_chart(chart: Dictionary, hint: String = "") -> void:
	if canvas.style == null:
		canvas.style = Style.new()
	var old_bounds := picture.bounds if picture else Rect2()
	canvas.picture = Picture.new(chart, canvas.style)
	canvas.hovered = null
	canvas.selection = []
	canvas.position_offset = (picture.bounds.position * EditorInterface.get_editor_scale()).floor()
	canvas.size = picture.bounds.size * EditorInterface.get_editor_scale()
	canvas.queue_redraw()
	_hint.text = hint
	_hint.visible = picture.boxes.is_empty()
	if old_bounds != picture.bounds and not _visible_area().encloses(picture.bounds):
		_keep_fitted()


func add_button(icon: StringName, tooltip: String, action: Callable) -> Button:
	var button := Button.new()
	button.theme_type_variation = &"FlatButton"
	button.focus_mode = FOCUS_NONE
	button.tooltip_text = tooltip
	button.pressed.connect(action)
	_buttons[button] = icon
	get_menu_hbox().add_child(button)
	return button


func fit() -> void:
	var editor_scale := EditorInterface.get_editor_scale()
	var room := Rect2(Vector2.ZERO, size).grow(-_MARGIN * editor_scale).grow_side(SIDE_TOP, -30.0 * editor_scale)
	_is_fitted = true
	if picture and room.has_area():
		var ratios := room.size / (picture.bounds.size * editor_scale).max(Vector2.ONE)
		zoom = minf(1.0, minf(ratios.x, ratios.y))
		_scroll_to(picture.bounds.get_center(), room.get_center())
	_fitted_offset = scroll_offset


## Scrolls a part into view if it is out of sight.
func reveal(part: Picture.Part) -> void:
	var rect := part.rect if part.rect.has_area() else (part as Picture.Arrow).from.rect
	if not _visible_area().intersects(rect):
		_scroll_to(rect.get_center(), size / 2.0)


func to_picture(point: Vector2) -> Vector2:
	return (point + scroll_offset) / _magnification()


func to_view(rect: Rect2) -> Rect2:
	return Rect2(rect.position * _magnification() - scroll_offset, rect.size * _magnification())


func part_under(point: Vector2) -> Picture.Part:
	return picture.part_at(to_picture(point), 5.0) if picture else null


## Shows a context menu at a point of the view. Each entry is [text, icon, action], or empty for a separator.
func show_menu(at: Vector2, entries: Array[Array]) -> void:
	if entries.is_empty():
		return
	var menu := PopupMenu.new()
	menu.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for entry: Array in entries:
		if entry.is_empty():
			menu.add_separator()
		else:
			menu.add_icon_item(Style.icon(entry[1]), entry[0])
	menu.index_pressed.connect(func(index: int) -> void: entries[index][2].call_deferred())
	menu.popup_hide.connect(menu.queue_free)
	add_child(menu)
	menu.popup(Rect2i(get_screen_position() + at, Vector2i.ZERO))


## Opens a state's script, or the line that a dashed arrow stands for. Returns whether there was one.
func open_script(part: Picture.Part) -> bool:
	var path: String = part.entry.get("script", "") if part else ""
	if not ResourceLoader.exists(path):
		return false
	EditorInterface.edit_script(load(path), part.entry.line if part.entry.has("call") else -1)
	EditorInterface.set_main_screen_editor("Script")
	return true


func _hover(part: Picture.Part) -> void:
	if canvas.hovered != part:
		canvas.hovered = part
		canvas.queue_redraw()


func _magnification() -> float:
	return zoom * EditorInterface.get_editor_scale()


func _visible_area() -> Rect2:
	return Rect2(to_picture(Vector2.ZERO), size / _magnification())


func _scroll_to(point: Vector2, at: Vector2) -> void:
	# The first assignment is held within the old limits, and works out the new ones.
	for attempt: int in 2:
		scroll_offset = (point * _magnification() - at).round()


func _keep_fitted() -> void:
	_is_fitted = _is_fitted and scroll_offset.is_equal_approx(_fitted_offset)
	if _is_fitted:
		fit()


func _follow_zoom() -> void:
	if canvas.magnification != _magnification():
		canvas.magnification = _magnification()
		canvas.queue_redraw()
