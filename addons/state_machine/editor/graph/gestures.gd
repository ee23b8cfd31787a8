@tool
extends Control
## Lies over a view, and turns drags into requests: moving or nesting a box, drawing a transition, and selecting.

## `parent` is the box that it was dropped in, or null for the machine.
signal box_dropped(box: Picture.Box, parent: Picture.Box, offset: Vector2)
signal link_drawn(from: Picture.Box, to: Picture.Box)
## A box was pressed and let go with no drag.
signal box_clicked(box: Picture.Box)
## A drag over the background has marked out this much of the picture.
signal area_marked(area: Rect2)

const Picture := preload("picture.gd")
const Style := preload("style.gd")
const View := preload("browsing_view.gd")

const _HANDLE_RADIUS: float = 8.0
const _DRAG_THRESHOLD: float = 6.0

var is_enabled: bool = false

var _view: View
## The box whose handle shows, or that is being dragged.
var _box: Picture.Box
var _is_pressed: bool = false
var _is_dragging: bool = false
var _is_linking: bool = false
var _start := Vector2.ZERO
var _mouse := Vector2.ZERO


func _init(view: View) -> void:
	_view = view
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_preset(PRESET_FULL_RECT)
	view.gui_input.connect(_on_view_input)
	view.draw.connect(queue_redraw)


func _draw() -> void:
	var accent := _view.canvas.style.accent
	var unit := Style.unit()
	if _box == null:
		if _is_dragging:
			_draw_ghost(Rect2(_start, _offset()).abs())
		return
	var under := _box_under_mouse()
	if _is_dragging and under and (_is_linking or under != _box.parent):
		draw_rect(_view.to_view(under.rect), Color(accent, 0.25))
	if _is_dragging and not _is_linking:
		for box: Picture.Box in _view.picture.boxes:
			if box == _box or (box in _view.canvas.selection and box.parent == _box.parent):
				_draw_ghost(Rect2(box.rect.position + _offset(), box.rect.size))
	elif _is_dragging:
		draw_line(_handle(), _mouse, accent, 1.5 * unit, true)
		_draw_tip(_mouse, _handle().direction_to(_mouse) * 7.0 * unit, accent)
	elif _can_link(_box):
		draw_circle(_handle(), _HANDLE_RADIUS * unit, accent, true, -1.0, true)
		_draw_tip(_handle(), Vector2.RIGHT * 5.0 * unit, _view.canvas.style.background)


## Forgets the drag under way.
func cancel() -> void:
	_box = null
	_is_pressed = false
	_is_dragging = false
	queue_redraw()


func _on_view_input(event: InputEvent) -> void:
	if not is_enabled:
		return
	if _is_pressed and event.is_action_pressed(&"ui_cancel"):
		_view.accept_event()
		cancel()
	if event is InputEventMouse:
		_mouse = (event as InputEventMouse).position
		queue_redraw()
	var click := event as InputEventMouseButton
	if click and click.button_index == MOUSE_BUTTON_LEFT and not Input.is_key_pressed(KEY_SPACE):
		if click.pressed and not click.double_click:
			_press(click.shift_pressed)
		elif not click.pressed:
			_release()
	elif event is InputEventMouseMotion and _is_pressed:
		_is_dragging = _is_dragging or _offset().length() * _view.zoom > _DRAG_THRESHOLD
	elif event is InputEventMouseMotion:
		_point()


func _point() -> void:
	if not _is_on_handle():
		_box = _view.part_under(_mouse) as Picture.Box


func _press(with_shift: bool) -> void:
	_point()
	_is_pressed = (_box != null or _view.part_under(_mouse) == null) and _view.toggle_under(_mouse) == null
	_is_linking = _box != null and _can_link(_box) and (with_shift or _is_on_handle())
	_start = _view.to_picture(_mouse)
	if _is_on_handle():
		_view.accept_event()


func _release() -> void:
	var box := _box
	var under := _box_under_mouse()
	var was_dragging := _is_dragging and (box == null or Rect2(Vector2.ZERO, size).has_point(_mouse))
	var was_clicked := _is_pressed and not _is_dragging and not _is_linking and box != null
	cancel()
	if was_clicked:
		box_clicked.emit(box)
	elif was_dragging and box == null:
		area_marked.emit(Rect2(_start, _offset()).abs())
	elif was_dragging and not _is_linking:
		box_dropped.emit(box, under, _offset())
	elif was_dragging and under:
		link_drawn.emit(box, under)


func _box_under_mouse() -> Picture.Box:
	var box := _view.picture.box_at(_view.to_picture(_mouse), null if _is_linking else _box)
	var is_beyond := _is_linking and box != null and box.role == Picture.Role.OUTSIDE and box.node() is State
	return box if is_beyond or (box and box.role == Picture.Role.STATE) else null


func _can_link(box: Picture.Box) -> bool:
	return box.kind <= State.KIND_PARALLEL


func _offset() -> Vector2:
	return _view.to_picture(_mouse) - _start


func _handle() -> Vector2:
	return _view.to_view(Rect2(_box.rect.position, Vector2(_box.rect.size.x, Picture.TITLE_HEIGHT / 2.0))).end


func _is_on_handle() -> bool:
	var reach := (_HANDLE_RADIUS + 3.0) * Style.unit()
	return _box != null and _can_link(_box) and _handle().distance_to(_mouse) <= reach


func _draw_ghost(rect: Rect2) -> void:
	draw_rect(_view.to_view(rect), Color(_view.canvas.style.accent, 0.15))
	draw_rect(_view.to_view(rect), _view.canvas.style.accent, false, Style.unit())


func _draw_tip(center: Vector2, reach: Vector2, color: Color) -> void:
	draw_primitive([center + reach, center + reach.rotated(TAU / 3.0), center + reach.rotated(-TAU / 3.0)], [color], [])
