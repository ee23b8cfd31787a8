@tool
extends "view.gd"
## A view in which parents can be folded and entered, and states and events found.

const Breadcrumb := preload("breadcrumb.gd")
const Finder := preload("finder.gd")

## A chart opens with as many levels unfolded as fit at this zoom.
const _READABLE_ZOOM: float = 0.62
## A chart with no more states than this opens unfolded, however small the panel.
const _SMALL: int = 12

var finder := Finder.new()
var breadcrumb := Breadcrumb.new()

## Until the user folds something, the number of unfolded levels follows the size of the view.
var _follows_size: bool = true
## The size of the picture with each number of levels unfolded, as far as that has been needed.
var _sizes: Array[Vector2] = []
var _deepest: int = Folding.ALL


func _init() -> void:
	super()
	get_menu_hbox().add_child(finder)
	get_menu_hbox().add_child(breadcrumb)
	add_child(finder.results)
	finder.state_found.connect(go_to_state)
	finder.event_found.connect(go_to_event)
	breadcrumb.state_chosen.connect(enter, CONNECT_DEFERRED)
	part_pressed.connect(_select)


func _gui_input(event: InputEvent) -> void:
	var key := (event as InputEventKey).keycode if event is InputEventKey else KEY_NONE
	var box := canvas.selection[0] as Picture.Box if canvas.selection.size() == 1 else null
	if not event.is_pressed() or key == KEY_NONE:
		super(event)
	elif key == KEY_F and (event as InputEventKey).is_command_or_control_pressed():
		accept_event()
		finder.grab_focus()
		finder.edit()
	elif key == KEY_ENTER and box and box.has_children():
		accept_event()
		enter(box.state)
	elif key == KEY_BACKSPACE and breadcrumb.visible:
		accept_event()
		enter(picture.chart.states[picture.scope].parent)
	else:
		super(event)


func show_chart(chart: Dictionary, hint: String = "") -> void:
	_forget_sizes()
	super(chart, hint)


func show_picture(new_picture: Picture) -> void:
	super(new_picture)
	finder.chart = picture.chart
	breadcrumb.show_way(picture.chart, picture.scope)


## Draws a chart that is not the last one changed, from its top.
func open_chart(chart: Dictionary, hint: String = "") -> void:
	folding = Folding.new()
	folding.depth = 0
	show_chart(chart, hint)
	_fold_to_fit()


## Shows only the inside of a state. With 0, shows the whole machine.
func enter(state: int) -> void:
	folding.enter(picture.chart.states[state])
	_forget_sizes()
	_fold_to_fit()


func set_folded(box: Picture.Box, is_folded: bool) -> void:
	var place := to_view(box.rect).position
	_follows_size = false
	folding.set_folded(box.entry, is_folded)
	_refold()
	# It stays under the pointer, unless all can be read with the whole chart in view.
	if fitting_zoom(picture.bounds.size) >= _READABLE_ZOOM:
		fit()
	else:
		zoom = maxf(zoom, _READABLE_ZOOM)
		_scroll_to(picture.box_of(box.state).rect.position, place)


## Brings a state into the picture: by unfolding what it is in, or if that is too much, by entering its parent.
func uncover(state: int) -> void:
	var states: Array = picture.chart.states
	if picture.has_own_box(state) or state == picture.scope or state <= Folding.top_of(picture.chart):
		return
	var outer: int = states[state].parent
	if picture.box_of(state):
		while outer != picture.scope:
			folding.set_folded(states[outer], false)
			outer = states[outer].parent
		var unfolded := Picture.new(picture.chart, canvas.style, folding)
		if states.size() <= _SMALL + 1 or fitting_zoom(unfolded.bounds.size) >= _READABLE_ZOOM:
			_follows_size = false
			show_picture(unfolded)
			return
	enter(states[state].parent)


func go_to_state(state: int) -> void:
	if state == picture.scope and breadcrumb.visible:
		enter(picture.chart.states[state].parent)
	uncover(state)
	_go_to([picture.box_of(state)] if picture.has_own_box(state) else [])


## Selects the arrows that listen for an event. If all are out of sight, it goes to the first.
func go_to_event(event: String) -> void:
	var listens := func(entry: Dictionary) -> bool: return event in entry.get("events", [])
	var is_for_it := func(arrow: Picture.Arrow) -> bool: return listens.call(arrow.entry)
	var source: int = picture.chart.transitions.filter(listens)[0].source
	if not picture.arrows.any(is_for_it):
		if source == 0:
			enter(0)
		uncover(source)
	var found := picture.arrows.filter(is_for_it)
	_go_to(found if found or not picture.has_own_box(source) else [picture.box_of(source)])


## The entries of a context menu that fold and enter.
func folding_entries(part: Picture.Part) -> Array[Array]:
	var box := part as Picture.Box
	var entries: Array[Array] = []
	if box and box.has_children():
		var icon := &"GuiTreeArrowDown" if box.is_folded() else &"GuiTreeArrowRight"
		entries.append(["Unfold" if box.is_folded() else "Fold", icon, set_folded.bind(box, not box.is_folded())])
		entries.append(["Enter", &"MoveRight", enter.bind(box.state)])
	elif part == null and picture.boxes.any(func(other: Picture.Box) -> bool: return other.has_children()):
		entries.append(["Unfold All", &"ExpandTree", _set_depth.bind(Folding.ALL)])
		entries.append(["Fold All", &"CollapseTree", _set_depth.bind(0)])
	return entries


## The parent whose fold button is at a point of the view, or null.
func toggle_under(point: Vector2) -> Picture.Box:
	var toggles := canvas.lettering().toggles
	for box: Picture.Box in toggles:
		if toggles[box].grow_individual(4.0, 4.0, -2.0, 4.0).has_point(point + scroll_offset):
			return box
	return null


func _press(click: InputEventMouseButton) -> void:
	var toggled := toggle_under(click.position)
	var box := part_under(click.position) as Picture.Box
	if toggled:
		set_folded(toggled, not toggled.is_folded())
	elif click.double_click and box and box.is_folded():
		enter(box.state)
	elif click.double_click and box and box.role == Picture.Role.OUTSIDE:
		enter(maxi(picture.chart.states[box.state].parent, Folding.top_of(picture.chart)))
	else:
		super(click)


func _select(part: Picture.Part) -> void:
	_select_parts([part] if part else [])


func _select_parts(parts: Array) -> void:
	show_parts_selected(parts)


func _go_to(parts: Array) -> void:
	_select_parts(parts)
	if parts and zoom < _READABLE_ZOOM:
		zoom = 1.0
		center_on(parts[0])
	elif parts:
		reveal(parts[0])


func _on_resized() -> void:
	if _follows_size and picture and _stays_fitted():
		var depth := _fitting_depth()
		if depth != folding.depth:
			folding.depth = depth
			_refold()
		fit()
	else:
		super()


func _set_depth(depth: int) -> void:
	_follows_size = false
	folding.set_all(depth)
	_refold()
	fit()


func _fold_to_fit() -> void:
	_follows_size = true
	folding.set_all(_fitting_depth())
	_refold()
	fit()


func _fitting_depth() -> int:
	if picture.chart.get("states", []).size() <= _SMALL + 1:
		return Folding.ALL
	var depth := 0
	while depth < _deepest and fitting_zoom(_size_at(depth + 1)) >= _READABLE_ZOOM:
		depth += 1
	return Folding.ALL if depth >= _deepest else depth


## It also finds the depth at which nothing is left to unfold.
func _size_at(depth: int) -> Vector2:
	var trial := Folding.new()
	trial.enter(picture.chart.states[folding.scope_in(picture.chart)])
	while _sizes.size() <= depth:
		trial.depth = _sizes.size()
		var sample := Picture.new(picture.chart, canvas.style, trial)
		_sizes.append(sample.bounds.size)
		if not sample.boxes.any(func(box: Picture.Box) -> bool: return box.is_folded()):
			_deepest = mini(_deepest, trial.depth)
	return _sizes[depth]


func _forget_sizes() -> void:
	_sizes.clear()
	_deepest = Folding.ALL


func _refold() -> void:
	show_picture(Picture.new(picture.chart, canvas.style, folding))
