@tool
extends HSplitContainer
## A running chart: its graph, timeline, values and timers, now or as they were at a past step.

## A command for the machine, such as "send_event", with its arguments.
signal commanded(command: String, arguments: Array)

const Picture := preload("../graph/picture.gd")
const Style := preload("../graph/style.gd")
const Timeline := preload("timeline.gd")
const Timers := preload("timers.gd")
const Values := preload("values.gd")
const View := preload("../graph/browsing_view.gd")

var view := View.new()
var timeline := Timeline.new()
var values := Values.new()
var timers := Timers.new()
var event_field := LineEdit.new()
var data_field := LineEdit.new()
## Under the graph: where the machine is, and the way back in time.
var footer := HBoxContainer.new()
var position_label := Label.new()
var slider := HSlider.new()
var now_button := Button.new()
## Whether the machine takes commands.
var is_live: bool = false:
	set(value):
		is_live = value
		_show()
## Goes before the active states, as "Game ended" does.
var remark: String = "":
	set(value):
		remark = value
		_show()

var _events := MenuButton.new()
var _send_button := Button.new()
var _chart: Dictionary = {}
var _status: Dictionary = {}
var _last_step: Dictionary = {}
## The step that is shown in place of the present, if any.
var _past: Dictionary = {}


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	var left := VBoxContainer.new()
	left.size_flags_horizontal = SIZE_EXPAND_FILL
	left.add_child(view)
	left.add_child(footer)
	add_child(left)
	add_child(_build_details())
	_build_footer()
	view.show_zoom_buttons = false
	view.part_activated.connect(view.open_script)
	view.popup_request.connect(_show_context_menu)
	timeline.item_selected.connect(func() -> void: _rewind(timeline.selected_step()))
	values.value_edited.connect(func(key: String, value: Variant) -> void: commanded.emit("set_value", [key, value]))


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		_events.icon = Style.icon(&"GuiDropdown")


## Forgets the machine. The hint shows in place of its graph.
func clear(hint: String) -> void:
	_chart = {}
	view.show_chart({}, hint)
	forget_steps()


func forget_steps() -> void:
	_status = {}
	_last_step = {}
	_past = {}
	timeline.reset()
	_show()


func show_chart(chart: Dictionary) -> void:
	if _chart.is_empty():
		view.open_chart(chart, "This machine has no states.")
	_chart = chart
	_status.erase("active")
	_events.get_popup().clear()
	for event: String in chart.events:
		_events.get_popup().add_item(event)
	_show()


## A step that has `active` states and no `values` has those of the step before.
func add_step(step: Dictionary) -> void:
	step.chart = _chart
	if step.has("active"):
		step.get_or_add("values", _last_step.get("values", []))
		step.fired = step.transitions.map(func(transition: Dictionary) -> int: return transition.index)
		if step.active == _last_step.get("active") and step.fired.is_empty() and is_same(_chart, _last_step.chart):
			step.arrived_by = _last_step.arrived_by
		step.get_or_add("arrived_by", step.fired)
		_last_step = step
	timeline.add_step(step)
	_show_slider()


func show_status(status: Dictionary) -> void:
	_status = status
	_show()


## The machine is gone, and its last step may be later than its last status.
func end(reason: String) -> void:
	if _last_step.get("active") != _status.get("active") and is_same(_chart, _last_step.get("chart")):
		_status = {"active": _last_step.active, "values": _last_step.values}
	is_live = false
	remark = reason


func force_state(state: int) -> void:
	commanded.emit("change_state", [view.picture.chart.states[state].path, null])


func _build_details() -> Control:
	var row := HBoxContainer.new()
	event_field.placeholder_text = "Event"
	data_field.placeholder_text = "Data"
	data_field.tooltip_text = "The event's data, if any, written as in GDScript."
	for field: LineEdit in [event_field, data_field]:
		field.size_flags_horizontal = SIZE_EXPAND_FILL
		field.keep_editing_on_text_submit = true
		field.text_submitted.connect(_send_event.unbind(1))
	_events.tooltip_text = "The events that this chart knows."
	_events.get_popup().auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_events.get_popup().index_pressed.connect(_pick_event)
	_send_button.text = "Send"
	_send_button.pressed.connect(_send_event)
	for child: Control in [event_field, _events, data_field, _send_button]:
		row.add_child(child)
	var pages := TabContainer.new()
	pages.theme_type_variation = &"TabContainerInner"
	pages.size_flags_vertical = SIZE_EXPAND_FILL
	for page: Control in [timeline, values, timers]:
		pages.add_child(page)
	var column := VBoxContainer.new()
	column.custom_minimum_size = Vector2(290.0, 270.0) * EditorInterface.get_editor_scale()
	column.size_flags_horizontal = SIZE_EXPAND_FILL
	column.size_flags_stretch_ratio = 0.5
	column.add_child(pages)
	column.add_child(row)
	return column


func _build_footer() -> void:
	position_label.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	position_label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	position_label.mouse_filter = MOUSE_FILTER_PASS
	position_label.size_flags_horizontal = SIZE_EXPAND_FILL
	position_label.size_flags_stretch_ratio = 3.0
	slider.size_flags_horizontal = SIZE_EXPAND_FILL
	slider.size_flags_vertical = SIZE_SHRINK_CENTER
	slider.tooltip_text = "Drag to go back through the steps."
	slider.value_changed.connect(_scrub)
	now_button.text = "Now"
	now_button.tooltip_text = "Return from a past step to the present."
	now_button.pressed.connect(_rewind.bind({}))
	for child: Control in [position_label, slider, now_button]:
		footer.add_child(child)


func _rewind(step: Dictionary) -> void:
	_past = step
	if step.is_empty():
		timeline.deselect_all()
	_show()


func _scrub(place: float) -> void:
	if place >= timeline.row_count():
		_rewind({})
		return
	var row := timeline.get_root().get_child(timeline.row_count() - 1 - int(place))
	row.select(0)
	timeline.scroll_to_item(row)
	_rewind(row.get_metadata(0))


func _show() -> void:
	var shown := _past if _past else _status
	var chart: Dictionary = _past.get("chart", _chart)
	if view.picture == null:
		return
	if chart and not is_same(chart, view.picture.chart):
		view.show_chart(chart, "This machine has no states.")
	var is_latest: bool = shown.get("active") == _last_step.get("active") and is_same(chart, _last_step.get("chart"))
	view.canvas.active = shown.get("active", [])
	view.canvas.fired = _past.get("fired", _last_step.arrived_by if is_latest and not _past else [])
	view.canvas.queue_redraw()
	values.is_editable = is_live and not _past
	values.show_values(shown.get("values", []))
	timers.show_timers(shown.get("timers", []))
	for field: LineEdit in [event_field, data_field]:
		field.editable = is_live
	_send_button.disabled = not is_live
	_events.disabled = not is_live or _events.item_count == 0
	position_label.text = _position_text(shown, chart)
	position_label.tooltip_text = position_label.text
	position_label.modulate = Style.color(&"warning_color") if _past else Color.WHITE
	now_button.disabled = not _past
	_show_slider()


func _show_slider() -> void:
	var row := timeline.get_selected()
	slider.set_block_signals(true)
	slider.max_value = timeline.row_count()
	slider.value = timeline.row_count() - 1 - row.get_index() if row else (0 if _past else timeline.row_count())
	slider.set_block_signals(false)
	slider.queue_redraw()


func _position_text(shown: Dictionary, chart: Dictionary) -> String:
	var active: Array = Array(shown.get("active", []))
	var parents := active.map(func(state: int) -> int: return chart.states[state].parent)
	var leaves := active.filter(func(state: int) -> bool: return not state in parents)
	var paths := leaves.map(func(state: int) -> String: return chart.states[state].path.substr(1).replace("/", " › "))
	var place := ", ".join(paths) if paths or not shown.has("active") else "Stopped"
	if _past:
		return "At %.2f s · %s" % [_past.time, place if _past.has("active") else "not recorded"]
	return "%s · %s" % [remark, place] if remark and place else remark + place


func _pick_event(index: int) -> void:
	event_field.text = _events.get_popup().get_item_text(index)


func _send_event() -> void:
	var event := event_field.text.strip_edges()
	var data := Values.parse(data_field.text, "The event was not sent") if data_field.text.strip_edges() else [null]
	if event and data:
		commanded.emit("send_event", [event, data[0]])


func _show_context_menu(at: Vector2) -> void:
	var part := view.part_under(at)
	var entries: Array[Array] = []
	if is_live and part is Picture.Box and (part as Picture.Box).state > 0:
		entries.append(["Go to This State", &"Play", force_state.bind((part as Picture.Box).state)])
	for event: String in part.entry.get("events", []) if part and is_live else []:
		entries.append(['Send "%s"' % event, &"Signal", commanded.emit.bind("send_event", [event, null])])
	if part and part.entry.get("script"):
		entries.append(["Open Script", &"Script", view.open_script.bind(part)])
	entries.assign(entries + [[]] + view.folding_entries(part) + [[]] + view.breakpoint_entries(part))
	view.show_menu(at, entries)
