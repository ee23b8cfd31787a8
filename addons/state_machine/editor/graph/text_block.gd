@tool
extends RefCounted
## A few lines of small text in several inks. It is plain text throughout, so users' names show as typed.

const Style := preload("style.gd")

const _WIDEST: float = 230.0
const _MOST_LINES: int = 10

## Each line is a list of [text, ink] pairs.
var lines: Array[Array] = []
var size := Vector2.ZERO

var _font: Font
var _line_width: float = INF


func _init(font: Font) -> void:
	_font = font


func is_full() -> bool:
	return lines.size() >= _MOST_LINES


func end_line() -> void:
	_line_width = INF


## Continues the last line if the whole text fits on it, and otherwise wraps it over new ones.
func add(text: String, ink: Style.Ink) -> void:
	if text.is_empty():
		return
	if _line_width + _width(" " + text) <= _WIDEST and not "\n" in text:
		_append(" " + text, ink)
		return
	var paragraph := TextParagraph.new()
	paragraph.width = _WIDEST
	paragraph.break_flags = TextServer.BREAK_MANDATORY | TextServer.BREAK_WORD_BOUND | TextServer.BREAK_ADAPTIVE
	paragraph.add_string(text, _font, Style.TEXT_SIZE)
	for index: int in paragraph.get_line_count():
		if lines.size() > _MOST_LINES:
			return
		var span := paragraph.get_line_range(index)
		lines.append([])
		_line_width = 0.0
		# The tooltip has the rest.
		_append("…" if lines.size() > _MOST_LINES else text.substr(span.x, span.y - span.x).strip_edges(), ink)


func _append(text: String, ink: Style.Ink) -> void:
	lines[-1].append([text, ink])
	_line_width += _width(text)
	size = Vector2(maxf(size.x, ceilf(_line_width)), lines.size() * Style.LINE_HEIGHT)


func _width(text: String) -> float:
	return _font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, Style.TEXT_SIZE).x
