@tool
extends RefCounted
## The text of a picture at one zoom. None of it is too small to read: what finds no room is shortened or left out,
## labels and inner names first.
##
## Lengths are in screen pixels from the picture's origin.

const Picture := preload("picture.gd")
const Style := preload("style.gd")

## The zooms below which the lines under a name, and the labels of arrows, are left out.
const _LINES_ZOOM: float = 0.66
const _LABELS_ZOOM: float = 0.4
## With no more top-level states than this, a name that has no room on its box is put beside it.
const _FEW: int = 12

var captions: Array[Caption] = []
## What is drawn behind a label, or behind a name that is larger than its room.
var plates: Dictionary[Picture.Part, Rect2] = {}
## Where each parent's fold button is.
var toggles: Dictionary[Picture.Box, Rect2] = {}
## The middles of the signs beside a name. They are left out unless all is at its own size.
var kind_signs: Dictionary[Picture.Box, Vector2] = {}
var problem_signs: Dictionary[Picture.Box, Vector2] = {}
var shows_lines: bool

var _picture: Picture
var _style: Style
var _magnification: float
var _unit: float = Style.unit()
var _smallest: int = ceili(Style.SMALLEST_SIZE * _unit)
## Whether all text fits the room that the layout gave it.
var _is_whole: bool
var _taken: Array[Rect2] = []
## For each box that has listed arrows, the names of their targets.
var _targets: Dictionary[Picture.Box, Dictionary] = {}


class Caption:
	var part: Picture.Part
	var text: String
	var font: Font
	var pixels: int
	var ink: Style.Ink
	var rect: Rect2
	## Which of its box's lines it is on, or -1 for a name or a label.
	var line: int = -1


func _init(picture: Picture, style: Style, magnification: float) -> void:
	_picture = picture
	_style = style
	_magnification = magnification
	_is_whole = int(Style.TEXT_SIZE * magnification) >= _smallest
	shows_lines = magnification >= _LINES_ZOOM * _unit
	for arrow: Picture.Arrow in picture.arrows:
		if arrow.is_listed:
			_targets.get_or_add(arrow.from, {})[arrow.to.title] = true
	var named: Dictionary[Picture.Box, bool] = {}
	var level := picture.boxes.filter(func(box: Picture.Box) -> bool: return box.depth == 0 and box.title)
	var may_move := level.size() <= _FEW
	while not level.is_empty():
		for box: Picture.Box in level:
			if _add_name(box, may_move):
				named[box] = true
				(_add_lines if shows_lines else _add_targets).call(box)
		var depth: int = level[0].depth + 1
		level = picture.boxes.filter(
			func(box: Picture.Box) -> bool: return box.depth == depth and box.title and named.has(box.parent)
		)
	if magnification >= _LABELS_ZOOM * _unit:
		for box: Picture.Box in picture.boxes:
			if box.is_leaf:
				_taken.append(_on_screen(box.rect).grow(-1.0))
		for arrow: Picture.Arrow in picture.arrows:
			if arrow.rect.has_area() and not arrow.is_listed:
				_add_label(arrow)


## `text`, or as much of it as fits with an ellipsis. It is empty if that would be less than three letters.
static func shorten(text: String, font: Font, pixels: int, room: float) -> String:
	var width := _width(text, font, pixels)
	if width <= room:
		return text
	var length := int(text.length() * room / width)
	while length >= 3 and _width(text.left(length) + "…", font, pixels) > room:
		length -= 1
	return text.left(length) + "…" if length >= 3 else ""


static func _width(text: String, font: Font, pixels: int) -> float:
	return font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels).x


func _add_name(box: Picture.Box, may_move: bool) -> bool:
	var is_parent := box.has_children()
	var font := _style.bold if is_parent else _style.font
	var pixels := maxi(int(Style.TITLE_SIZE * _magnification), _smallest + int(is_parent))
	var outline := _on_screen(box.rect)
	var glyph := maxf(Picture.GLYPH_WIDTH * _magnification * float(_is_whole), 14.0 * _unit)
	var has_kind := _is_whole and box.kind != State.KIND_NORMAL
	var has_problem := _is_whole and box.ink != Style.Ink.PLAIN
	var signs := glyph * (int(is_parent) + int(has_kind) + int(has_problem))
	var text := box.title
	if box.depth > 0 and not _is_whole:
		text = shorten(text, font, pixels, outline.size.x - signs + 4.0)
		if text.is_empty() or outline.size.y < pixels:
			return false
	var rect := Rect2(Vector2.ZERO, Vector2(_width(text, font, pixels) + signs, pixels + 2.0))
	rect.position = outline.get_center() - rect.size / 2.0
	if _targets.has(box) and outline.size.y >= 2.0 * rect.size.y:
		rect.position.y -= rect.size.y / 2.0
	if shows_lines or not box.is_leaf:
		var heading := _on_screen(_picture.heading_of(box))
		var top := heading.position.y + Picture.TITLE_HEIGHT / 2.0 * _magnification - rect.size.y / 2.0
		rect.position.y = maxf(top, outline.position.y + 1.0)
		if is_parent:
			rect.position.x = clampf(outline.end.x - rect.size.x - 2.0, outline.position.x, heading.position.x)
	var is_cramped := not box.is_leaf and rect.end.y > outline.position.y + Picture.TITLE_HEIGHT * _magnification
	var shifts: Array[float] = [0.0]
	if box.depth == 0 and may_move:
		shifts.append_array([-1.0, 1.0, -2.0, 2.0])
	for shift: float in shifts:
		var moved := Rect2(rect.position + Vector2(0.0, shift * (rect.size.y + 3.0)), rect.size)
		if _take(moved.grow(1.0)):
			if is_cramped or not outline.encloses(moved):
				plates[box] = moved.grow_individual(2.0, 1.0, 2.0, 1.0)
			if is_parent:
				toggles[box] = Rect2(moved.position, Vector2(glyph, moved.size.y))
				moved = moved.grow_side(SIDE_LEFT, -glyph)
			if has_kind:
				kind_signs[box] = Vector2(moved.position.x + 8.0 * _magnification, moved.get_center().y)
				moved = moved.grow_side(SIDE_LEFT, -glyph)
			if has_problem:
				problem_signs[box] = Vector2(moved.end.x - 8.0 * _magnification, moved.get_center().y)
				moved = moved.grow_side(SIDE_RIGHT, -glyph)
			_add(box, text, font, pixels, Style.Ink.DIM if box.role == Picture.Role.OUTSIDE else Style.Ink.PLAIN, moved)
			return true
	return false


func _add_lines(box: Picture.Box) -> void:
	for index: int in box.text.lines.size():
		var room := _on_screen(_picture.line_of(box, index))
		var spare := Picture.MARGIN * _magnification - 3.0
		var spans := _fitted(box.text.lines[index], room.size.x + spare * (1.0 if box.has_children() else 2.0))
		var left := room.position.x if box.has_children() else room.get_center().x - _spans_width(spans) / 2.0
		for caption: Caption in _add_spans(box, spans, Vector2(left, room.get_center().y)):
			caption.line = index
			_taken.append(caption.rect)


## With no room for a box's lines, where its listed arrows lead goes under its name, or beside that of an open parent.
func _add_targets(box: Picture.Box) -> void:
	if not _targets.has(box):
		return
	var title := captions[-1].rect
	var outline := _on_screen(box.rect)
	var room := outline.size.x - 2.0 if box.is_leaf else outline.end.x - title.end.x - 12.0
	var spans := _fitted([["→ " + ", ".join(_targets[box].keys()), Style.Ink.DIM]], room)
	var size := Vector2(_spans_width(spans), _text_pixels())
	var at := Vector2(outline.get_center().x - size.x / 2.0, title.end.y + 1.5)
	if not box.is_leaf:
		at = Vector2(title.end.x + 10.0, title.position.y + 1.0)
	if outline.encloses(Rect2(at, size)) and _take(Rect2(at, size)):
		for caption: Caption in _add_spans(box, spans, at + Vector2(0.0, size.y / 2.0)):
			caption.line = box.text.lines.size()


## A label is written whole, or failing that, with its first part alone, or some of that.
func _add_label(arrow: Picture.Arrow) -> void:
	var slot := _on_screen(arrow.rect)
	var line_height := maxf(Style.LINE_HEIGHT * _magnification, _text_pixels() + 2.0)
	var forms: Array[Array] = [arrow.text.lines]
	if arrow.text.lines.size() > 1 or arrow.text.lines[0].size() > 1:
		forms.append([[arrow.text.lines[0][0], ["…", Style.Ink.DIM]]])
	if arrow.text.lines[0][0][0].begins_with("after "):
		var delay: Array = [arrow.text.lines[0][0][0].trim_prefix("after "), Style.Ink.DELAY]
		forms.append([[delay] + forms[-1][0].slice(1)])
	forms.append([_fitted(forms[-1][0], slot.size.x + 20.0 * _magnification)])
	for lines: Array in forms:
		var size := Vector2(lines.map(_spans_width).max() + 4.0, lines.size() * line_height)
		var rect := slot if _is_whole else Rect2(slot.get_center() - size / 2.0, size)
		# The ends of the line stay in sight.
		var is_modest := rect.size.x <= slot.size.x + 44.0 * _magnification
		if not lines[0].is_empty() and is_modest and _take(rect.grow(-0.5)):
			plates[arrow] = rect
			for index: int in lines.size():
				var middle := rect.get_center().y + (index - (lines.size() - 1) / 2.0) * line_height
				_add_spans(arrow, lines[index], Vector2(rect.get_center().x - _spans_width(lines[index]) / 2.0, middle))
			return


## As many of a line's [text, ink] pairs as there is room for.
func _fitted(spans: Array, room: float) -> Array:
	if _is_whole or _spans_width(spans) <= room:
		return spans
	var whole := "".join(spans.map(func(span: Array) -> String: return span[0]))
	var rest := shorten(whole, _style.font, _text_pixels(), room)
	var fitted := []
	for span: Array in spans:
		if not rest.is_empty():
			var length: int = rest.length() if rest.length() <= span[0].length() + 1 else span[0].length()
			fitted.append([rest.left(length), span[1]])
			rest = rest.substr(length)
	return fitted


## `at` is the middle of the line's left edge.
func _add_spans(part: Picture.Part, spans: Array, at: Vector2) -> Array[Caption]:
	var added: Array[Caption] = []
	var pixels := _text_pixels()
	for span: Array in spans:
		var rect := Rect2(at.x, at.y - pixels / 2.0, _width(span[0], _style.font, pixels), pixels)
		added.append(_add(part, span[0], _style.font, pixels, span[1], rect))
		at.x = rect.end.x
	return added


func _add(part: Picture.Part, text: String, font: Font, pixels: int, ink: Style.Ink, rect: Rect2) -> Caption:
	var caption := Caption.new()
	caption.part = part
	caption.text = text
	caption.font = font
	caption.pixels = pixels
	caption.ink = ink
	caption.rect = rect
	captions.append(caption)
	return caption


func _take(rect: Rect2) -> bool:
	if not _is_whole:
		for other: Rect2 in _taken:
			if other.intersects(rect):
				return false
		_taken.append(rect)
	return true


func _text_pixels() -> int:
	return maxi(int(Style.TEXT_SIZE * _magnification), _smallest)


func _spans_width(spans: Array) -> float:
	var width := 0.0
	for span: Array in spans:
		width += _width(span[0], _style.font, _text_pixels())
	return width


func _on_screen(rect: Rect2) -> Rect2:
	return Rect2(rect.position * _magnification, rect.size * _magnification)
