@tool
extends "parts.gd"
## A chart, as [method StateMachineTools.describe] gives it, turned into placed boxes and arrows.
##
## Lengths are in pixels at a zoom and an editor scale of 1.

const Folding := preload("folding.gd")
const Labels := preload("labels.gd")

const TITLE_HEIGHT: float = 40.0
const MARGIN: float = 12.0
const GLYPH_WIDTH: float = 22.0
const _LONGEST_TITLE: int = 80
## Arrows into one state from this many others would make a knot, so each is written in its source's box.
const _CROWD: int = 5

var chart: Dictionary
## The state whose inside is shown, or 0 for the machine.
var scope: int = 0
var boxes: Array[Box] = []
var arrows: Array[Arrow] = []
var bounds := Rect2()

var _style: Style
## The box of each state inside the scope: its own, or the folded one that it is in.
var _state_boxes: Array[Box] = []
## The boxes that stand for other states, made as arrows need them.
var _stand_ins: Dictionary[int, Box] = {}
var _any_state: Box


func _init(described: Dictionary, style: Style, folding: Folding) -> void:
	chart = described
	scope = folding.scope_in(chart)
	_style = style
	var states: Array = chart.get("states", [])
	_state_boxes.resize(states.size())
	for index: int in range(scope + 1, states.size()):
		if states[index].parent == scope or _state_boxes[states[index].parent]:
			_add_state(index, folding)
	for box: Box in boxes:
		_add_notes(box)
	for index: int in states.size():
		if index == scope or (has_own_box(index) and not _state_boxes[index].is_folded()):
			_mark_initial(index)
	_add_transitions()
	_list_crowds()
	_arrange()


## The boxes and arrows that stand for a node.
func parts_of(node: Node) -> Array[Part]:
	var parts: Array[Part] = []
	for part: Part in boxes + arrows:
		if part.entry.get("node", 0) == node.get_instance_id():
			parts.append(part)
	return parts


## A state's box, or the folded one that it is in. It has none outside the scope.
func box_of(state: int) -> Box:
	return _state_boxes[state] if state < _state_boxes.size() else null


func has_own_box(state: int) -> bool:
	return box_of(state) != null and box_of(state).state == state


## The innermost box at a point, leaving out `except` and what is in it.
func box_at(point: Vector2, except: Box = null) -> Box:
	var found: Box = null
	for box: Box in boxes:
		if box.role != Role.START and box.rect.has_point(point) and not box.is_within(except):
			found = box
	return found


## The arrow whose label or line is at a point, or else the box there.
func part_at(point: Vector2, reach: float, with_listed: bool = true) -> Part:
	var box := box_at(point)
	var found: Part = box
	for arrow: Arrow in arrows:
		if arrow.entry.is_empty() or (not with_listed if arrow.is_listed else box and box.is_leaf):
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
	var font := _style.bold if box.has_children() else _style.font
	var glyphs := int(box.kind != State.KIND_NORMAL) + int(box.ink != Style.Ink.PLAIN) + int(box.has_children())
	return font.get_string_size(box.title, HORIZONTAL_ALIGNMENT_LEFT, -1, Style.TITLE_SIZE).x + glyphs * GLYPH_WIDTH


## Where a box's name and the lines under it are.
func heading_of(box: Box) -> Rect2:
	var inner := box.rect.grow_individual(-MARGIN, 0.0, -MARGIN, 0.0)
	var height := TITLE_HEIGHT + box.text.size.y
	inner.position.y += 0.0 if box.has_children() else (inner.size.y - height) / 2.0
	return Rect2(inner.position, Vector2(inner.size.x, height))


func line_of(box: Box, line: int) -> Rect2:
	var heading := heading_of(box)
	var top := heading.position.y + TITLE_HEIGHT - 8.0 + line * Style.LINE_HEIGHT
	return Rect2(heading.position.x, top, heading.size.x, Style.LINE_HEIGHT)


func _add_box(role: Role, parent: Box, title: String = "") -> Box:
	var box := Box.new()
	box.index = boxes.size()
	box.role = role
	box.text = TextBlock.new(_style.font)
	box.title = title if title.length() <= _LONGEST_TITLE else title.left(_LONGEST_TITLE) + "…"
	if parent:
		box.parent = parent
		box.depth = parent.depth + 1
		parent.is_leaf = false
	boxes.append(box)
	return box


func _add_state(index: int, folding: Folding) -> void:
	var state: Dictionary = chart.states[index]
	var parent := _state_boxes[state.parent]
	if parent and folding.is_folded(parent.entry, parent.depth):
		_state_boxes[index] = parent
		parent.hidden_count += 1
		parent.mark_problems(state)
		return
	var box := _add_box(Role.STATE, parent, state.name)
	_state_boxes[index] = box
	box.entry = state
	box.state = index
	box.kind = state.kind
	box.parent_kind = chart.states[state.parent].kind
	box.breakpoint_names = ["enter " + state.path, "exit " + state.path]
	var kinds: Array[String] = ["", " (parallel)", " (final)", " (shallow history)", " (deep history)"]
	box.details.append(state.name + kinds[box.kind])
	box.details.append_array(state.notes)
	if state.script:
		box.details.append(state.script)
	box.mark_problems(state)


func _add_notes(box: Box) -> void:
	if box.is_folded():
		box.text.add("%d states" % box.hidden_count if box.hidden_count > 1 else "1 state", Style.Ink.DIM)
	for note: String in box.entry.notes:
		box.text.end_line()
		box.text.add(note, Style.Ink.DIM)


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
		_add_arrow(start, _end(target))


func _add_arrow(from: Box, to: Box) -> Arrow:
	var arrow := Arrow.new()
	arrow.from = from
	arrow.to = to
	arrow.text = TextBlock.new(_style.font)
	arrows.append(arrow)
	return arrow


## The box at which an arrow for this state ends.
func _end(state: int) -> Box:
	if _state_boxes[state] == null and not _stand_ins.has(state):
		var box := _add_box(Role.OUTSIDE, null, chart.states[state].name if state else "Any state")
		box.state = state
		box.entry = {"node": chart.states[state].node}
		box.details = ["%s, outside %s" % [chart.states[state].path, chart.states[scope].name]]
		_stand_ins[state] = box
	return _stand_ins.get(state, _state_boxes[state])


## The box at which an arrow from this state starts.
func _start(state: int) -> Box:
	if state == scope and _any_state == null:
		var holder: String = chart.states[scope].name if scope else "the machine itself"
		_any_state = _add_box(Role.ANY_STATE, null, "Any state")
		# An entered state's pin is its place among its siblings.
		_any_state.entry = {"node": chart.states[scope].node} if scope else chart.states[0]
		_any_state.details = ["Transitions under %s apply in every state here." % holder]
	return _any_state if state == scope else _end(state)


func _add_transitions() -> void:
	var transitions: Array = chart.get("transitions", [])
	var counts: Dictionary[int, int] = {}
	var folded_arrows: Dictionary[Array, Arrow] = {}
	for index: int in transitions.size():
		var transition: Dictionary = transitions[index]
		var source: int = transition.source
		var is_inside := source == scope or _state_boxes[source] != null
		var stop := "take %s#%d" % [chart.states[source].path, counts.get(source, 0)]
		counts[source] = counts.get(source, 0) + 1
		if transition.targets.is_empty() and is_inside:
			_add_aimless(transition)
		for target: int in transition.targets:
			if not is_inside and _state_boxes[target] == null:
				continue
			var from := _start(source)
			var to := _end(target)
			var is_folded := (from.is_folded() and from.state != source) or (to.is_folded() and to.state != target)
			var look := [from, to, Labels.summary(transition) if is_folded else str(index)]
			if is_folded and from == to:
				from.mark_problems(transition)
				continue
			if not folded_arrows.has(look):
				folded_arrows[look] = _add_labelled_arrow(from, to, transition)
				folded_arrows[look].breakpoint_names = [] if transition.has("call") else [stop]
			var ends: Array = [chart.states[source].name if source else "Any state", chart.states[target].name]
			folded_arrows[look].details.insert(folded_arrows[look].transitions.size(), "%s → %s" % ends)
			folded_arrows[look].transitions.append(index)


func _add_labelled_arrow(from: Box, to: Box, transition: Dictionary) -> Arrow:
	var arrow := _add_arrow(from, to)
	arrow.entry = transition
	arrow.details = [transition.get("code", Labels.summary(transition))]
	arrow.mark_problems(transition)
	_write(arrow.text, Labels.words_of(transition), arrow.ink)
	return arrow


## With nowhere to point, a transition is a line in its state.
func _add_aimless(transition: Dictionary) -> void:
	var source := _start(transition.source)
	if not source.is_folded() or source.state == transition.source:
		var line := Part.new()
		line.mark_problems(transition)
		var end := ["→ ?" if line.ink != Style.Ink.PLAIN else "(stays)", Style.Ink.DIM]
		_write(source.text, Labels.words_of(transition) + [end], line.ink)
		source.details.append(Labels.summary(transition))
	source.mark_problems(transition)


func _write(block: TextBlock, words: Array, ink: Style.Ink) -> void:
	block.end_line()
	for word: Array in words:
		block.add(word[0], word[1] if ink == Style.Ink.PLAIN else ink)


func _list_crowds() -> void:
	var is_plain := func(arrow: Arrow) -> bool: return arrow.from.role == Role.STATE and arrow.from != arrow.to
	var candidates := arrows.filter(is_plain).filter(func(arrow: Arrow) -> bool: return not arrow.entry.is_empty())
	var sources: Dictionary[Box, Dictionary] = {}
	for arrow: Arrow in candidates:
		sources.get_or_add(arrow.to, {})[arrow.from] = true
	for arrow: Arrow in candidates:
		if sources[arrow.to].size() >= _CROWD and not arrow.from.text.is_full():
			arrow.is_listed = true
			arrow.lines.x = arrow.from.text.lines.size()
			var end := ["%s %s" % ["⇢" if arrow.is_scripted() else "→", arrow.to.title], Style.Ink.PLAIN]
			_write(arrow.from.text, Labels.words_of(arrow.entry) + [end], arrow.ink)
			arrow.lines.y = arrow.from.text.lines.size()
	for box: Box in sources:
		if sources[box].size() >= _CROWD:
			_write(box.text, [["← from %d states" % sources[box].size(), Style.Ink.DIM]], Style.Ink.PLAIN)


func _arrange() -> void:
	var shapes: Array[Dictionary] = []
	for box: Box in boxes:
		# A name does not shrink as far as its box does, so a long one needs more room.
		var width := maxf(maxf(title_width(box), box.text.size.x) + 2 * MARGIN, 1.25 * title_width(box) + 8.0)
		if box.is_folded():
			width = maxf(width, 1.25 * box.text.size.x + 2 * MARGIN)
		var size := Vector2(maxf(width, 80), TITLE_HEIGHT + box.text.size.y).ceil()
		var shape := {"size": Vector2i(20, 20) if box.role == Role.START else Vector2i(size), "initial": box.is_initial}
		shapes.append(shape.merged({"parent": box.parent.index if box.parent else -1, "pin": box.entry.get("pin")}))
	var drawn := arrows.filter(func(arrow: Arrow) -> bool: return not arrow.is_listed)
	var wanted: Array[Dictionary] = []
	for arrow: Arrow in drawn:
		wanted.append({"from": arrow.from.index, "to": arrow.to.index})
		if arrow.text.size:
			wanted[-1].label = Vector2i(arrow.text.size + Vector2(8, 1))

	var layout: Dictionary = StateMachineTools.arrange(shapes, wanted)
	bounds = layout.boxes[0].rect if boxes else Rect2()
	for box: Box in boxes:
		box.rect = layout.boxes[box.index].rect
		box.pin = layout.boxes[box.index].pin
		bounds = bounds.merge(box.rect.grow_side(SIDE_LEFT, 30 if box.is_initial else 0))
	for index: int in drawn.size():
		var arrow: Arrow = drawn[index]
		arrow.points = layout.routes[index].points
		arrow.rect = layout.routes[index].label
		bounds = bounds.merge(arrow.rect) if arrow.rect.has_area() else bounds
		for point: Vector2 in arrow.points:
			bounds = bounds.expand(point)
	for arrow: Arrow in arrows:
		if arrow.is_listed:
			arrow.rect = line_of(arrow.from, arrow.lines.x).merge(line_of(arrow.from, arrow.lines.y - 1))
