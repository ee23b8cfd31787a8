@tool
extends RefCounted
## A chart, as [method StateMachineTools.describe] gives it, turned into placed boxes and arrows.
##
## Lengths are in pixels at a zoom and an editor scale of 1.

enum Role { STATE, ANY_STATE, START }

const Style := preload("style.gd")
const TextBlock := preload("text_block.gd")

const TITLE_HEIGHT: float = 40.0
const MARGIN: float = 12.0
const GLYPH_WIDTH: float = 22.0
const _LONGEST_TITLE: int = 80

var chart: Dictionary
var boxes: Array[Box] = []
var arrows: Array[Arrow] = []
var bounds := Rect2()

var _style: Style
## The box of each state. The machine's is its "Any state" box, if it needs one.
var _state_boxes: Array[Box] = []


## Something that can be pointed at.
class Part:
	## The state's or the transition's entry in the chart.
	var entry: Dictionary = {}
	var text: TextBlock
	var details: PackedStringArray = []
	var ink := Style.Ink.PLAIN
	## The outline of a box, or an arrow's label.
	var rect := Rect2()

	func node() -> Node:
		return instance_from_id(entry.get("node", 0)) as Node

	func mark_problems(of: Dictionary) -> void:
		details.append_array(of.errors + of.warnings)
		if not of.errors.is_empty():
			ink = Style.Ink.ERROR
		elif not of.warnings.is_empty() and ink != Style.Ink.ERROR:
			ink = Style.Ink.WARNING


class Box:
	extends Part
	var index: int
	var state: int = -1
	var role := Role.STATE
	var parent: Box
	var depth: int = 0
	var title: String = ""
	var kind: int = State.KIND_NORMAL
	var is_initial: bool = false
	var is_leaf: bool = true
	var pin := Vector2i.ZERO

	func is_within(other: Box) -> bool:
		return self == other or (parent != null and parent.is_within(other))

	func is_region() -> bool:
		return parent != null and parent.kind == State.KIND_PARALLEL and kind <= State.KIND_PARALLEL


class Arrow:
	extends Part
	var from: Box
	var to: Box
	var points: PackedVector2Array

	## Whether it stands for a call in a script.
	func is_scripted() -> bool:
		return entry.has("call")


func _init(described: Dictionary, style: Style) -> void:
	chart = described
	_style = style
	var states: Array = chart.get("states", [])
	_state_boxes.resize(states.size())
	for index: int in range(1, states.size()):
		_add_state(index)
	for index: int in states.size():
		_mark_initial(index)
	for transition: Dictionary in chart.get("transitions", []):
		_add_transition(transition)
	_arrange()


## The boxes and arrows that stand for a node.
func parts_of(node: Node) -> Array[Part]:
	var parts: Array[Part] = []
	for part: Part in boxes + arrows:
		if part.entry.get("node", 0) == node.get_instance_id():
			parts.append(part)
	return parts


func box_of(state: int) -> Box:
	return _state_boxes[state] if state < _state_boxes.size() else null


## The innermost box at a point, leaving out `except` and what is in it.
func box_at(point: Vector2, except: Box = null) -> Box:
	var found: Box = null
	for box: Box in boxes:
		if box.role != Role.START and box.rect.has_point(point) and not box.is_within(except):
			found = box
	return found


## The arrow whose label or line is at a point, or else the box there.
func part_at(point: Vector2, reach: float) -> Part:
	var box := box_at(point)
	if box and box.is_leaf:
		return box
	var found: Part = box
	for arrow: Arrow in arrows:
		if arrow.entry.is_empty():
			continue
		if arrow.rect.has_point(point):
			return arrow
		for index: int in arrow.points.size() - 1:
			var nearest := Geometry2D.get_closest_point_to_segment(point, arrow.points[index], arrow.points[index + 1])
			if nearest.distance_to(point) < reach:
				reach = nearest.distance_to(point)
				found = arrow
	return found


## The width of a box's name with the signs beside it.
func title_width(box: Box) -> float:
	var font := _style.font if box.is_leaf else _style.bold
	var glyphs := int(box.kind != State.KIND_NORMAL) + int(box.ink != Style.Ink.PLAIN)
	return font.get_string_size(box.title, HORIZONTAL_ALIGNMENT_LEFT, -1, Style.TITLE_SIZE).x + glyphs * GLYPH_WIDTH


func _add_box(role: Role, parent: Box) -> Box:
	var box := Box.new()
	box.index = boxes.size()
	box.role = role
	box.text = TextBlock.new(_style.font)
	if parent:
		box.parent = parent
		box.depth = parent.depth + 1
		parent.is_leaf = false
	boxes.append(box)
	return box


func _add_state(index: int) -> void:
	var state: Dictionary = chart.states[index]
	var box := _add_box(Role.STATE, _state_boxes[state.parent])
	_state_boxes[index] = box
	box.entry = state
	box.state = index
	box.kind = state.kind
	box.title = state.name if state.name.length() <= _LONGEST_TITLE else state.name.left(_LONGEST_TITLE) + "…"
	var kinds: Array[String] = ["", " (parallel)", " (final)", " (shallow history)", " (deep history)"]
	box.details.append(state.name + kinds[box.kind])
	for note: String in state.notes:
		box.text.end_line()
		box.text.add(note, Style.Ink.DIM)
		box.details.append(note)
	if state.script:
		box.details.append(state.script)
	box.mark_problems(state)


## A child to start in gets a marker. Anything deeper, and a history's default, gets an arrow.
func _mark_initial(index: int) -> void:
	var box := _state_boxes[index]
	var start := box if box and box.kind >= State.KIND_SHALLOW_HISTORY else null
	for target: int in chart.states[index].initial:
		if start == null and chart.states[target].parent == index:
			_state_boxes[target].is_initial = true
			continue
		if start == null:
			start = _add_box(Role.START, box)
		_add_arrow(start, _state_boxes[target])


func _add_arrow(from: Box, to: Box) -> Arrow:
	var arrow := Arrow.new()
	arrow.from = from
	arrow.to = to
	arrow.text = TextBlock.new(_style.font)
	arrows.append(arrow)
	return arrow


func _add_transition(transition: Dictionary) -> void:
	var source := _state_boxes[transition.source]
	if source == null:
		source = _add_box(Role.ANY_STATE, null)
		source.entry = chart.states[0]
		source.title = "Any state"
		source.details = ["Transitions under the machine itself apply in every state."]
		_state_boxes[0] = source
	var words := _words(transition)
	var summary := " ".join(words.map(func(word: Array) -> String: return word[0]))
	for target: int in transition.targets:
		var arrow := _add_arrow(source, _state_boxes[target])
		arrow.entry = transition
		arrow.details = ["%s → %s" % [source.title, arrow.to.title], transition.get("code", summary)]
		arrow.mark_problems(transition)
		for word: Array in words:
			arrow.text.add(word[0], word[1] if arrow.ink == Style.Ink.PLAIN else arrow.ink)
	if transition.targets.is_empty():
		# With nowhere to point, it is a line in its state.
		var line := Part.new()
		line.mark_problems(transition)
		source.text.end_line()
		for word: Array in words + [["→ ?" if line.ink != Style.Ink.PLAIN else "(stays)", Style.Ink.DIM]]:
			source.text.add(word[0], word[1] if line.ink == Style.Ink.PLAIN else line.ink)
		source.details.append(summary)
		source.mark_problems(transition)


## The parts of a label, as [text, ink] pairs.
func _words(transition: Dictionary) -> Array[Array]:
	var words: Array[Array] = []
	if transition.get("call", "change_state") != "change_state":
		words.append([transition.call, Style.Ink.DIM])
	if not transition.events.is_empty():
		words.append([", ".join(transition.events), Style.Ink.PLAIN])
	if transition.guard:
		words.append(["[%s]" % transition.guard, Style.Ink.GUARD])
	if transition.delay_expression:
		words.append(["after (%s)" % transition.delay_expression, Style.Ink.DELAY])
	elif transition.delay != 0.0:
		words.append(["after %s s" % String.num(transition.delay, 4).trim_suffix(".0"), Style.Ink.DELAY])
	for setting: String in transition.settings:
		words.append([setting, Style.Ink.DELAY])
	if not transition.actions.is_empty():
		words.append(["/ " + ", ".join(transition.actions), Style.Ink.DIM])
	if words.is_empty() and not transition.has("call"):
		words.append(["at once", Style.Ink.DIM])
	return words


func _arrange() -> void:
	var shapes: Array[Dictionary] = []
	for box: Box in boxes:
		var width := maxf(title_width(box), box.text.size.x) + 2 * MARGIN
		var size := Vector2(maxf(width, 80), TITLE_HEIGHT + box.text.size.y).ceil()
		var shape := {"size": Vector2i(20, 20) if box.role == Role.START else Vector2i(size), "initial": box.is_initial}
		shapes.append(shape.merged({"parent": box.parent.index if box.parent else -1, "pin": box.entry.get("pin")}))
	var wanted: Array[Dictionary] = []
	for arrow: Arrow in arrows:
		wanted.append({"from": arrow.from.index, "to": arrow.to.index})
		if arrow.text.size:
			wanted[-1].label = Vector2i(arrow.text.size + Vector2(8, 1))

	var layout: Dictionary = StateMachineTools.arrange(shapes, wanted)
	bounds = layout.boxes[0].rect if boxes else Rect2()
	for box: Box in boxes:
		box.rect = layout.boxes[box.index].rect
		box.pin = layout.boxes[box.index].pin
		bounds = bounds.merge(box.rect.grow_side(SIDE_LEFT, 30 if box.is_initial else 0))
	for index: int in arrows.size():
		var arrow := arrows[index]
		arrow.points = layout.routes[index].points
		arrow.rect = layout.routes[index].label
		bounds = bounds.merge(arrow.rect) if arrow.rect.has_area() else bounds
		for point: Vector2 in arrow.points:
			bounds = bounds.expand(point)
