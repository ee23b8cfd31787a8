@tool
extends GraphEdit
## Shows a chart, with panning, zooming and tooltips.

signal part_pressed(part: Picture.Part)
signal part_activated(part: Picture.Part)

const Breakpoints := preload("../debugger/breakpoints.gd")
const Canvas := preload("canvas.gd")
const Folding := preload("folding.gd")
const Picture := preload("picture.gd")
const Style := preload("style.gd")

const _MARGIN: float = 14.0

var canvas := Canvas.new()
var folding := Folding.new()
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
	add_to_group(Breakpoints.GROUP)
	add_child(canvas)
	# GraphEdit has just made it take clicks, each of which would raise it over what is drawn on top.
	canvas.mouse_filter = MOUSE_FILTER_IGNORE
	_hint.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_hint.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	_hint.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_hint.set_anchors_preset(PRESET_FULL_RECT)
	add_child(_hint)
	add_button(&"CenterView", "Fit the whole chart in view. (F)", fit)
	resized.connect(_on_resized, CONNECT_DEFERRED)
	draw.connect(_follow_zoom)
	mouse_exited.connect(_hover.bind(null))


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		canvas.style = Style.new()
		var scheme: int = EditorInterface.get_editor_settings().get_setting(
			"editors/panning/sub_editors_panning_scheme"
		)
		panning_scheme = scheme as PanningScheme
		_fill_toolbar()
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
			_press(click)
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
	_hint.text = hint
	show_picture(Picture.new(chart, canvas.style, folding))


func show_picture(new_picture: Picture) -> void:
	var old_bounds := picture.bounds if picture else Rect2()
	canvas.picture = new_picture
	canvas.hovered = null
	canvas.selection = []
	canvas.position_offset = (picture.bounds.position * Style.unit()).floor()
	canvas.size = picture.bounds.size * Style.unit()
	show_breakpoints()
	_hint.visible = picture.boxes.is_empty()
	if old_bounds != picture.bounds and not _visible_area().encloses(picture.bounds):
		_keep_fitted()


func show_breakpoints() -> void:
	canvas.breakpoints = Breakpoints.of(picture.chart) if picture else []
	canvas.queue_redraw()


func show_parts_selected(parts: Array) -> void:
	canvas.selection.assign(parts)
	canvas.queue_redraw()


func add_button(icon: StringName, tooltip: String, action: Callable) -> Button:
	var button := Button.new()
	button.theme_type_variation = &"FlatButton"
	button.focus_mode = FOCUS_NONE
	button.tooltip_text = tooltip
	button.pressed.connect(action)
	if icon:
		_buttons[button] = icon
	get_menu_hbox().add_child(button)
	return button


func fit() -> void:
	_is_fitted = true
	if picture and _room().has_area():
		zoom = fitting_zoom(picture.bounds.size)
		_follow_zoom()
		_scroll_to(picture.bounds.get_center(), _room().get_center())
	_fitted_offset = scroll_offset


## The zoom at which a picture of this size is all in view.
func fitting_zoom(picture_size: Vector2) -> float:
	var ratios := _room().size / (picture_size * Style.unit()).max(Vector2.ONE)
	return minf(1.0, minf(ratios.x, ratios.y))


## Puts a part in the middle of the view, or its top left corner in view if it is too large for that.
func center_on(part: Picture.Part) -> void:
	var rect := part.rect if part.rect.has_area() else (part as Picture.Arrow).from.rect
	rect.size = rect.size.min(_room().size / _magnification())
	_scroll_to(rect.get_center(), _room().get_center())


## Scrolls a part into view if it is out of sight.
func reveal(part: Picture.Part) -> void:
	var rect := part.rect if part.rect.has_area() else (part as Picture.Arrow).from.rect
	if not _visible_area().intersects(rect):
		center_on(part)


func to_picture(point: Vector2) -> Vector2:
	return (point + scroll_offset) / _magnification()


func to_view(rect: Rect2) -> Rect2:
	return Rect2(rect.position * _magnification() - scroll_offset, rect.size * _magnification())


func part_under(point: Vector2) -> Picture.Part:
	return picture.part_at(to_picture(point), 5.0, canvas.lettering().shows_lines) if picture else null


## Shows a context menu at a point of the view. Each entry is [text, icon, action], or empty for a separator. In place
## of the icon's name, true or false makes a check box. In place of the action, a list of entries makes a submenu.
func show_menu(at: Vector2, entries: Array[Array]) -> void:
	var menu := _build_menu(entries)
	menu.popup_hide.connect(menu.queue_free)
	add_child(menu)
	if menu.item_count > 0:
		menu.popup(Rect2i(get_screen_position() + at, Vector2i.ZERO))
	else:
		menu.queue_free()


## The entries of a context menu that set and clear breakpoints.
func breakpoint_entries(part: Picture.Part) -> Array[Array]:
	var entries: Array[Array] = []
	var texts := ["Break on Entering", "Break on Leaving"] if part is Picture.Box else ["Break on Firing"]
	var can_break: bool = picture.chart.get("key", "") != "" and not picture.chart.partial
	for index: int in part.breakpoint_names.size() if part and can_break else 0:
		var point := part.breakpoint_names[index]
		entries.append([texts[index], point in canvas.breakpoints, Breakpoints.toggle.bind(picture.chart, point)])
	if part == null and canvas.breakpoints:
		entries.append(["Remove All Breakpoints", &"Clear", Breakpoints.set_in.bind(picture.chart, [])])
	return entries


## Opens a state's script, or the line that a dashed arrow stands for. Returns whether there was one.
func open_script(part: Picture.Part) -> bool:
	var path: String = part.entry.get("script", "") if part else ""
	if not ResourceLoader.exists(path):
		return false
	EditorInterface.edit_script(load(path), part.entry.line if part.entry.has("call") else -1)
	EditorInterface.set_main_screen_editor("Script")
	return true


## The editor's own lets the picture show through its buttons.
func _fill_toolbar() -> void:
	var plate := StyleBoxFlat.new()
	plate.bg_color = canvas.style.fill(0, false)
	plate.set_corner_radius_all(4)
	plate.set_content_margin_all(2.0)
	get_menu_hbox().get_parent_control().add_theme_stylebox_override(&"panel", plate)


func _build_menu(entries: Array) -> PopupMenu:
	var menu := PopupMenu.new()
	var actions: Dictionary[int, Callable] = {}
	var wants_separator := false
	menu.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for entry: Array in entries:
		if wants_separator and entry:
			menu.add_separator()
		wants_separator = entry.is_empty() and menu.item_count > 0
		if entry.is_empty():
			continue
		if entry[1] is bool:
			menu.add_check_item(entry[0])
			menu.set_item_checked(-1, entry[1])
		else:
			menu.add_icon_item(Style.icon(entry[1]), entry[0])
		if entry[2] is Array:
			menu.set_item_submenu_node(-1, _build_menu(entry[2]))
		else:
			actions[menu.item_count - 1] = entry[2]
	menu.index_pressed.connect(func(index: int) -> void: actions[index].call_deferred())
	return menu


func _press(click: InputEventMouseButton) -> void:
	(part_activated if click.double_click else part_pressed).emit(part_under(click.position))


func _on_resized() -> void:
	_keep_fitted()


## Where a fitted picture goes: below the toolbar.
func _room() -> Rect2:
	var unit := Style.unit()
	return Rect2(Vector2.ZERO, size).grow(-_MARGIN * unit).grow_side(
		SIDE_TOP, -36.0 * EditorInterface.get_editor_scale()
	)


func _hover(part: Picture.Part) -> void:
	if canvas.hovered != part:
		canvas.hovered = part
		canvas.queue_redraw()


func _magnification() -> float:
	return zoom * Style.unit()


func _visible_area() -> Rect2:
	return Rect2(to_picture(Vector2.ZERO), size / _magnification())


func _scroll_to(point: Vector2, at: Vector2) -> void:
	# The first assignment is held within the old limits, and works out the new ones.
	for attempt: int in 2:
		scroll_offset = (point * _magnification() - at).round()


func _keep_fitted() -> void:
	if _stays_fitted():
		fit()


func _stays_fitted() -> bool:
	_is_fitted = _is_fitted and scroll_offset.is_equal_approx(_fitted_offset)
	return _is_fitted


func _follow_zoom() -> void:
	if canvas.magnification != _magnification():
		canvas.magnification = _magnification()
		canvas.queue_redraw()
