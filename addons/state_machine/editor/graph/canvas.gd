@tool
extends GraphElement
## Draws a picture. It draws in screen pixels, so that text and lines are sharp at every zoom.

const Picture := preload("picture.gd")
const Style := preload("style.gd")
const TextBlock := preload("text_block.gd")

const _CORNER: float = 7.0
const _HEAD := Vector2(9.0, 4.0)
## Text of fewer pixels can't be read, and is costly in a large chart.
const _SMALLEST_TEXT: int = 3

var picture: Picture
var style: Style
var selection: Array[Picture.Part] = []
var hovered: Picture.Part
## The indices of the states to light.
var active: PackedInt32Array = []
## Screen pixels for each of the picture's.
var magnification: float = 1.0

var _panel := StyleBoxFlat.new()


func _init() -> void:
	draggable = false
	selectable = false


func _draw() -> void:
	if picture == null:
		return
	var zoom := magnification / EditorInterface.get_editor_scale()
	draw_set_transform(-position_offset, 0.0, Vector2.ONE / zoom)
	for box: Picture.Box in picture.boxes:
		_draw_box(box)
	for is_lit: bool in [false, true]:
		for arrow: Picture.Arrow in picture.arrows:
			if _is_lit(arrow) == is_lit:
				_draw_arrow(arrow, style.accent if is_lit else _ink_or(arrow, style.line))
	for arrow: Picture.Arrow in picture.arrows:
		if arrow.rect.has_area():
			var under := picture.box_at(arrow.rect.get_center())
			var fill := (_fill(under) if under else style.background).lerp(style.line, 0.12)
			_draw_panel(arrow.rect, fill, style.accent if arrow in selection else fill, 1.0, 4.0)
			_draw_block(arrow.text, arrow.rect, true)


## An arrow lights up with either of its ends, so that it can be followed through a crowd.
func _is_lit(arrow: Picture.Arrow) -> bool:
	return arrow in selection or arrow == hovered or arrow.from == hovered or arrow.to == hovered


func _ink_or(part: Picture.Part, plain: Color) -> Color:
	return plain if part.ink == Style.Ink.PLAIN else style.inks[part.ink]


func _fill(box: Picture.Box) -> Color:
	var fill := style.fill(box.depth, box.is_leaf and box.role == Picture.Role.STATE)
	return fill.lerp(style.active, 0.26 if box.is_leaf else 0.05) if box.state in active else fill


func _draw_box(box: Picture.Box) -> void:
	if box.role == Picture.Role.START:
		_draw_dot(box.rect.get_center(), 9.0, style.line)
		return
	var edge := style.active if box.state in active else _ink_or(box, style.border)
	var width := 1.0 if edge == style.border else 2.0
	if box.is_region():
		_draw_panel(box.rect, _fill(box), edge, 0.0, 2.0)
		var rect := box.rect
		var corners: PackedVector2Array = [rect.position, Vector2(rect.end.x, rect.position.y), rect.end]
		corners.append_array([Vector2(rect.position.x, rect.end.y), rect.position])
		_draw_dashes(corners, style.line if edge == style.border else edge, 9.0)
	else:
		_draw_panel(box.rect, _fill(box), edge, width, 20.0 if box.role == Picture.Role.ANY_STATE else _CORNER)
	if box.kind == State.KIND_FINAL:
		_draw_panel(box.rect.grow(-4.0), Color.TRANSPARENT, edge, 1.0, _CORNER - 3.0)
	if box in selection:
		_draw_panel(box.rect.grow(2.0), Color.TRANSPARENT, style.accent, 2.0, _CORNER + 2.0)
	if box.is_initial:
		var tip := box.rect.position + Vector2(0.0, Picture.TITLE_HEIGHT / 2.0)
		_draw_dot(tip - Vector2(24.0, 0.0), 5.0, style.line)
		_draw_path([tip - Vector2(24.0, 0.0), tip - Vector2(_HEAD.x, 0.0)], style.line)
		_draw_head(tip, Vector2.RIGHT, style.line)
	_draw_title(box)


func _draw_title(box: Picture.Box) -> void:
	if box.is_leaf and box.text.lines.is_empty() and box.kind == State.KIND_NORMAL and box.ink == Style.Ink.PLAIN:
		_draw_bare_name(box)
		return
	var inner := box.rect.grow_individual(-Picture.MARGIN, 0.0, -Picture.MARGIN, 0.0)
	var at := inner.position + Vector2(0.0, Picture.TITLE_HEIGHT / 2.0)
	if box.is_leaf:
		at += (inner.size - Vector2(picture.title_width(box), Picture.TITLE_HEIGHT + box.text.size.y)) / 2.0
	_draw_block(box.text, Rect2(inner.position.x, at.y + 12.0, inner.size.x, 0.0), box.is_leaf)
	var end := at.x + picture.title_width(box)
	if box.kind != State.KIND_NORMAL:
		_draw_kind(box.kind, at + Vector2(8.0, 0.0))
		at.x += Picture.GLYPH_WIDTH
	_draw_text(box.title, at, style.font if box.is_leaf else style.bold, Style.TITLE_SIZE, style.inks[Style.Ink.PLAIN])
	if box.ink != Style.Ink.PLAIN:
		var icon := Style.icon(&"StatusError" if box.ink == Style.Ink.ERROR else &"NodeWarning")
		draw_texture_rect(icon, _on_screen(Rect2(end - 16.0, at.y - 8.0, 16.0, 16.0)), false)


## Zoomed out, a name grows to fill its box, and so stays readable for longer.
func _draw_bare_name(box: Picture.Box) -> void:
	var room := (box.rect.size.x - 1.5 * Picture.MARGIN) / maxf(picture.title_width(box), 1.0)
	var growth := clampf(0.8 * EditorInterface.get_editor_scale() / magnification, 1.0, minf(room, 1.8))
	var font_size := int(Style.TITLE_SIZE * growth)
	var at := box.rect.get_center() - Vector2(_text_width(box.title, style.font, font_size) / 2.0, 0.0)
	_draw_text(box.title, at, style.font, font_size, style.inks[Style.Ink.PLAIN])


func _draw_kind(kind: int, center: Vector2) -> void:
	var ink := style.inks[Style.Ink.DIM]
	if kind == State.KIND_PARALLEL:
		for offset: float in [-3.0, 3.0]:
			_draw_path([center + Vector2(offset, -7.0), center + Vector2(offset, 7.0)], ink)
		return
	draw_circle(center * magnification, 9.0 * magnification, ink, false, maxf(0.5, 0.8 * magnification), true)
	if kind == State.KIND_FINAL:
		_draw_dot(center, 5.0, ink)
	else:
		var letters := "H*" if kind == State.KIND_DEEP_HISTORY else "H"
		_draw_text(letters, center - Vector2(_text_width(letters, style.bold, 10) / 2.0, 0.0), style.bold, 10, ink)


func _draw_arrow(arrow: Picture.Arrow, color: Color) -> void:
	var points := arrow.points.duplicate()
	var tip := points[-1]
	var heading := points[-2].direction_to(tip)
	points[-1] -= heading * (_HEAD.x - 1.0)
	if arrow.is_scripted():
		_draw_dashes(points, color, 5.0)
	else:
		_draw_path(_rounded(points), color)
	# The dot tells an arrow that leaves a box from one that only crosses its outline.
	_draw_dot(points[0], 2.5, color)
	_draw_head(tip, heading, color)


func _rounded(points: PackedVector2Array) -> PackedVector2Array:
	var curve: PackedVector2Array = [points[0]]
	for index: int in range(1, points.size() - 1):
		var corner := points[index]
		var radius := minf(corner.distance_to(points[index - 1]), corner.distance_to(points[index + 1])) * 0.45
		var from := corner.move_toward(points[index - 1], minf(radius, _CORNER))
		var to := corner.move_toward(points[index + 1], minf(radius, _CORNER))
		for step: int in 5:
			curve.append(from.lerp(corner, step / 4.0).lerp(corner.lerp(to, step / 4.0), step / 4.0))
	curve.append(points[-1])
	return curve


func _draw_path(points: PackedVector2Array, color: Color) -> void:
	draw_polyline(Transform2D().scaled(Vector2.ONE * magnification) * points, color, _line_width(), true)


func _draw_dashes(points: PackedVector2Array, color: Color, dash: float) -> void:
	for index: int in points.size() - 1:
		var from := (points[index] * magnification).round()
		var to := (points[index + 1] * magnification).round()
		draw_dashed_line(from, to, color, maxf(1.0, roundf(1.5 * magnification)), maxf(dash * magnification, 2.0))


func _line_width() -> float:
	return maxf(0.6, magnification)


func _draw_head(tip: Vector2, heading: Vector2, color: Color) -> void:
	var base := (tip - heading * _HEAD.x) * magnification
	var wing := heading.orthogonal() * _HEAD.y * magnification
	var point := (tip - heading) * magnification
	draw_primitive([point, base + wing, base - wing], [color], [])
	draw_polyline([base + wing, point, base - wing], color, 0.5, true)


func _draw_dot(center: Vector2, radius: float, color: Color) -> void:
	draw_circle(center * magnification, radius * magnification, color, true, -1.0, true)


func _draw_panel(rect: Rect2, fill: Color, edge: Color, width: float, corner: float) -> void:
	_panel.bg_color = fill
	_panel.draw_center = fill.a > 0.0
	_panel.border_color = edge
	_panel.set_border_width_all(maxi(roundi(width * magnification), signi(int(width))))
	_panel.set_corner_radius_all(roundi(corner * magnification))
	draw_style_box(_panel, _on_screen(rect))


func _draw_block(block: TextBlock, within: Rect2, is_centered: bool) -> void:
	var at := within.position + Vector2(0.0, Style.LINE_HEIGHT / 2.0)
	for line: Array in block.lines:
		var widths := line.map(func(span: Array) -> float: return _text_width(span[0], style.font, Style.TEXT_SIZE))
		var width: float = widths.reduce(func(sum: float, next: float) -> float: return sum + next)
		at.x = within.get_center().x - width / 2.0 if is_centered else within.position.x
		for index: int in line.size():
			_draw_text(line[index][0], at, style.font, Style.TEXT_SIZE, style.inks[line[index][1]])
			at.x += widths[index]
		at.y += Style.LINE_HEIGHT


## `at` is the middle of the text's left edge.
func _draw_text(text: String, at: Vector2, font: Font, font_size: int, color: Color) -> void:
	var pixels := int(font_size * magnification)
	if pixels >= _SMALLEST_TEXT:
		var baseline := at * magnification + Vector2(0.0, 0.36 * pixels)
		draw_string(font, baseline.round(), text, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels, color)


func _text_width(text: String, font: Font, font_size: int) -> float:
	var pixels := maxi(int(font_size * magnification), _SMALLEST_TEXT)
	return font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels).x / magnification


func _on_screen(rect: Rect2) -> Rect2:
	var start := (rect.position * magnification).round()
	return Rect2(start, (rect.end * magnification).round() - start)
