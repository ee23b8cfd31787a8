@tool
extends GraphElement
## Draws a picture. It draws in screen pixels, so that text and lines are sharp at every zoom.

const Lettering := preload("lettering.gd")
const Picture := preload("picture.gd")
const Style := preload("style.gd")

const _CORNER: float = 7.0
const _HEAD := Vector2(9.0, 4.0)
## How far toward the background a part fades while another is selected.
const _FADE: float = 0.68

var picture: Picture:
	set(value):
		picture = value
		_lettering = null
var style: Style
var selection: Array[Picture.Part] = []
var hovered: Picture.Part
## The indices of the states to light, and of the transitions that led to them.
var active: PackedInt32Array = []
var fired: PackedInt32Array = []
var breakpoints: Array = []
## Screen pixels for each of the picture's.
var magnification: float = 1.0:
	set(value):
		magnification = value
		_lettering = null

var _panel := StyleBoxFlat.new()
var _lettering: Lettering
var _faded: Dictionary[Picture.Part, bool] = {}


func _init() -> void:
	draggable = false
	selectable = false


func _draw() -> void:
	if picture == null:
		return
	var zoom := magnification / Style.unit()
	draw_set_transform(-position_offset, 0.0, Vector2.ONE / zoom)
	_faded = faded_parts()
	for box: Picture.Box in picture.boxes:
		_draw_box(box)
	for is_lit: bool in [false, true]:
		for arrow: Picture.Arrow in picture.arrows:
			if (_is_lit(arrow) or _has_fired(arrow)) == is_lit:
				_draw_arrow(arrow, is_lit)
	_draw_lettering()
	for part: Picture.Part in picture.boxes + picture.arrows if breakpoints else []:
		_draw_breakpoints(part)


func lettering() -> Lettering:
	if _lettering == null:
		_lettering = Lettering.new(picture, style, magnification)
	return _lettering


## While states are selected, all but those, what is in and around them, their arrows, and where those lead.
func faded_parts() -> Dictionary[Picture.Part, bool]:
	var chosen := selection.filter(func(part: Picture.Part) -> bool: return part is Picture.Box)
	var faded: Dictionary[Picture.Part, bool] = {}
	if chosen.is_empty():
		return faded
	var own := picture.boxes.filter(func(box: Picture.Box) -> bool: return chosen.any(box.is_within))
	var ends := own.duplicate()
	for arrow: Picture.Arrow in picture.arrows:
		# A transition of a parent applies in its children too.
		var is_inherited := arrow.from.role == Picture.Role.ANY_STATE or chosen.any(_is_in.bind(arrow.from))
		if arrow.from in own or arrow.to in own or is_inherited or arrow in selection:
			ends.append_array([arrow.from, arrow.to])
		else:
			faded[arrow] = true
	for box: Picture.Box in picture.boxes:
		if not ends.any(_is_in.bind(box)) and not box.state in active:
			faded[box] = true
	return faded


func _is_in(inner: Picture.Box, outer: Picture.Box) -> bool:
	return inner.is_within(outer)


## An arrow lights up with either of its ends, so that it can be followed through a crowd.
func _is_lit(arrow: Picture.Arrow) -> bool:
	var is_chosen := arrow in selection or (arrow.is_listed and (arrow.from in selection or arrow.to in selection))
	return is_chosen or arrow == hovered or arrow.from == hovered or arrow.to == hovered


func _has_fired(arrow: Picture.Arrow) -> bool:
	for transition: int in fired:
		if transition in arrow.transitions:
			return true
	return false


func _tone(part: Picture.Part, color: Color) -> Color:
	return color.lerp(style.background, _FADE) if _faded.has(part) else color


func _ink_or(part: Picture.Part, plain: Color) -> Color:
	return plain if part.ink == Style.Ink.PLAIN else style.inks[part.ink]


func _fill(box: Picture.Box) -> Color:
	var fill := style.fill(box.depth, box.is_leaf and box.role == Picture.Role.STATE)
	return _tone(box, fill.lerp(style.active, 0.26 if box.is_leaf else 0.05) if box.state in active else fill)


func _draw_box(box: Picture.Box) -> void:
	var line := _tone(box, style.line)
	if box.role == Picture.Role.START:
		_draw_dot(box.rect.get_center(), 9.0, line)
		return
	var edge := style.active if box.state in active else _ink_or(box, style.border)
	var is_plain := edge == style.border
	edge = _tone(box, edge)
	if box.is_folded():
		_draw_panel(Rect2(box.rect.position + Vector2(4.0, 4.0), box.rect.size), _fill(box), edge, 1.0, _CORNER)
	if box.is_region():
		_draw_panel(box.rect, _fill(box), edge, 0.0, 2.0)
		var rect := box.rect
		var corners: PackedVector2Array = [rect.position, Vector2(rect.end.x, rect.position.y), rect.end]
		corners.append_array([Vector2(rect.position.x, rect.end.y), rect.position])
		_draw_dashes(corners, line if is_plain else edge, 9.0)
	else:
		var corner := _CORNER if box.role == Picture.Role.STATE else 20.0
		_draw_panel(box.rect, _fill(box), edge, 1.0 if is_plain else 2.0, corner)
	if box.kind == State.KIND_FINAL:
		_draw_panel(box.rect.grow(-4.0), Color.TRANSPARENT, edge, 1.0, _CORNER - 3.0)
	if box in selection:
		_draw_panel(box.rect.grow(2.0), Color.TRANSPARENT, style.accent, 2.0, _CORNER + 2.0)
	if box.is_initial:
		var tip := box.rect.position + Vector2(0.0, Picture.TITLE_HEIGHT / 2.0)
		_draw_dot(tip - Vector2(24.0, 0.0), 5.0, line)
		_draw_path([tip - Vector2(24.0, 0.0), tip - Vector2(_HEAD.x, 0.0)], line)
		_draw_head(tip, Vector2.RIGHT, line)


func _draw_lettering() -> void:
	var letters := lettering()
	for part: Picture.Part in letters.plates:
		var rect := Rect2(letters.plates[part].position / magnification, letters.plates[part].size / magnification)
		var under := part as Picture.Box if part is Picture.Box else picture.box_at(rect.get_center())
		var fill := _fill(under) if under else style.background
		fill = fill if _faded.has(part) else fill.lerp(style.line, 0.12)
		_draw_panel(rect, fill, style.accent if part in selection else fill, 1.0, 4.0)
	for caption: Lettering.Caption in letters.captions:
		var box := caption.part as Picture.Box
		var at := Vector2(caption.rect.position.x, caption.rect.get_center().y)
		if caption.line == 0 and box.is_folded() and box.state in active:
			var room := (box.rect.size.x - Picture.MARGIN) * magnification
			var text := Lettering.shorten(_active_names_in(box), caption.font, caption.pixels, room)
			_draw_text(text, at, caption.font, caption.pixels, style.active)
		else:
			_draw_text(caption.text, at, caption.font, caption.pixels, _tone(caption.part, style.inks[caption.ink]))
	for box: Picture.Box in letters.toggles:
		_draw_toggle(box, letters.toggles[box])
	for box: Picture.Box in letters.kind_signs:
		_draw_kind(box, letters.kind_signs[box] / magnification)
	for box: Picture.Box in letters.problem_signs:
		var icon := Style.icon(&"StatusError" if box.ink == Style.Ink.ERROR else &"NodeWarning")
		draw_texture_rect(icon, Rect2(letters.problem_signs[box], Vector2.ZERO).grow(8.0 * magnification), false)


func _active_names_in(box: Picture.Box) -> String:
	var names: PackedStringArray = []
	for state: int in active:
		if state != box.state and picture.box_of(state) == box:
			names.append(picture.chart.states[state].name)
	return " › ".join(names)


func _draw_toggle(box: Picture.Box, rect: Rect2) -> void:
	var reach := 0.2 * rect.size.y
	var center := Vector2(rect.position.x + 1.7 * reach, rect.get_center().y)
	var heading := Vector2.RIGHT * reach if box.is_folded() else Vector2.DOWN * reach
	var back := center - heading / 2.0
	var wing := heading.orthogonal() * 1.2
	draw_polyline([back + wing, center + heading * 0.7, back - wing], _tone(box, style.inks[Style.Ink.DIM]), 1.0, true)


## A box's are at its top corners, entry first, and an arrow's is where it starts.
func _draw_breakpoints(part: Picture.Part) -> void:
	for index: int in part.breakpoint_names.size():
		if part.breakpoint_names[index] in breakpoints:
			var at := part.rect.position + Vector2(index * part.rect.size.x, 0.0)
			var arrow := part as Picture.Arrow
			if arrow:
				at = (
					Vector2(arrow.from.rect.position.x, part.rect.get_center().y)
					if arrow.is_listed
					else arrow.points[0]
				)
			_draw_dot(at, 5.0 * maxf(1.0, Style.unit() / magnification), style.inks[Style.Ink.ERROR])


func _draw_kind(box: Picture.Box, center: Vector2) -> void:
	var ink := _tone(box, style.inks[Style.Ink.DIM])
	var kind := box.kind
	if kind == State.KIND_PARALLEL:
		for offset: float in [-3.0, 3.0]:
			_draw_path([center + Vector2(offset, -7.0), center + Vector2(offset, 7.0)], ink)
		return
	draw_circle(center * magnification, 9.0 * magnification, ink, false, maxf(0.5, 0.8 * magnification), true)
	if kind == State.KIND_FINAL:
		_draw_dot(center, 5.0, ink)
	else:
		var letters := "H*" if kind == State.KIND_DEEP_HISTORY else "H"
		var pixels := int(Style.TEXT_SIZE * magnification)
		var width := style.font.get_string_size(letters, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels).x
		_draw_text(letters, center * magnification - Vector2(width / 2.0, 0.0), style.font, pixels, ink)


func _draw_arrow(arrow: Picture.Arrow, is_lit: bool) -> void:
	var color := _tone(arrow, _ink_or(arrow, style.line))
	if is_lit:
		color = style.active if _has_fired(arrow) else style.accent
	elif arrow.is_listed:
		return
	var points := _curve(arrow) if arrow.is_listed else arrow.points.duplicate()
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


## A listed arrow has no route, so while it is lit it curves from its line of text to its target, over all else.
func _curve(arrow: Picture.Arrow) -> PackedVector2Array:
	var source := arrow.from.rect
	var target := arrow.to.rect
	var is_leftward := target.get_center().x < source.get_center().x
	var start := Vector2(source.position.x if is_leftward else source.end.x, arrow.rect.get_center().y)
	var bend := (start + target.get_center()) / 2.0 + Vector2(0.0, 0.3 * start.distance_to(target.get_center()))
	var tip := bend.clamp(target.position, target.end)
	var points: PackedVector2Array = []
	for step: int in 25:
		points.append(start.lerp(bend, step / 24.0).lerp(bend.lerp(tip, step / 24.0), step / 24.0))
	return points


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


## `at` is the middle of the text's left edge, in screen pixels.
func _draw_text(text: String, at: Vector2, font: Font, pixels: int, color: Color) -> void:
	draw_string(font, (at + Vector2(0.0, 0.36 * pixels)).round(), text, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels, color)


func _on_screen(rect: Rect2) -> Rect2:
	var start := (rect.position * magnification).round()
	return Rect2(start, (rect.end * magnification).round() - start)
