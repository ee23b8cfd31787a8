@tool
extends HSplitContainer
## One game's machines: a list to choose from, and the chosen one's graph, timeline, values and timers.
##
## The game says nothing until it is asked, and then speaks only of the machine that is watched.

const Picture := preload("../graph/picture.gd")
const Style := preload("../graph/style.gd")
const Timeline := preload("timeline.gd")
const Timers := preload("timers.gd")
const Values := preload("values.gd")
const View := preload("../graph/view.gd")

const CAPTURE := "state_machine"
const _LIST_SECONDS: float = 0.5
const _NO_GAME := "Run the project to watch its state machines."

var search := LineEdit.new()
var machines := ItemList.new()
var view := View.new()
var event_field := LineEdit.new()
var timeline := Timeline.new()
var values := Values.new()
var timers := Timers.new()

var _session: EditorDebuggerSession
var _count := Label.new()
var _events := MenuButton.new()
var _send_button := Button.new()
var _status := Label.new()
var _watched_id: int = 0
## Watched again in the next run.
var _watched_path: String = ""
var _has_answered: bool = false


func _init(session: EditorDebuggerSession) -> void:
	name = "State Machines"
	_session = session
	session.started.connect(_on_started)
	session.stopped.connect(_on_stopped)
	session.breaked.connect(_on_breaked)
	var right := HSplitContainer.new()
	right.size_flags_horizontal = SIZE_EXPAND_FILL
	right.add_child(view)
	right.add_child(_build_details())
	add_child(_build_list())
	add_child(right)
	view.get_menu_hbox().add_child(_status)
	view.part_activated.connect(view.open_script)
	view.popup_request.connect(_show_context_menu)
	view.show_chart({}, _NO_GAME)
	var clock := Timer.new()
	clock.autostart = true
	clock.wait_time = _LIST_SECONDS
	clock.timeout.connect(_on_clock)
	add_child(clock)
	_set_live(false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		search.right_icon = Style.icon(&"Search")
		_events.icon = Style.icon(&"GuiDropdown")


func receive(message: String, data: Array) -> void:
	_has_answered = true
	match message:
		"machines":
			_list(data[0], data[1])
		"chart" when data[0] == _watched_id:
			_show_chart(data[1])
		"steps" when data[0] == _watched_id:
			timeline.add_steps(data[1])
		"status" when data[0] == _watched_id:
			_show_status(data[1])
		"gone" when data[0] == _watched_id:
			_watched_id = 0
			_status.text = "Freed"
			_set_live(false)


func force_state(state: int) -> void:
	_send("change_state", [view.picture.chart.states[state].path])


func stop_watching() -> void:
	if _has_answered:
		_send("watch", [0])


func _build_list() -> Control:
	var column := VBoxContainer.new()
	column.custom_minimum_size.x = 170.0 * EditorInterface.get_editor_scale()
	search.placeholder_text = "Filter Machines"
	search.clear_button_enabled = true
	search.text_changed.connect(_ask_for_list.unbind(1))
	machines.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	machines.size_flags_vertical = SIZE_EXPAND_FILL
	machines.item_selected.connect(_watch)
	_count.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	for child: Control in [search, machines, _count]:
		column.add_child(child)
	return column


func _build_details() -> Control:
	var row := HBoxContainer.new()
	event_field.placeholder_text = "Event"
	event_field.size_flags_horizontal = SIZE_EXPAND_FILL
	event_field.keep_editing_on_text_submit = true
	event_field.text_submitted.connect(_send_event.unbind(1))
	_events.tooltip_text = "The events that this chart knows."
	_events.get_popup().auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_events.get_popup().index_pressed.connect(_pick_event)
	_send_button.text = "Send"
	_send_button.pressed.connect(_send_event)
	for child: Control in [event_field, _events, _send_button]:
		row.add_child(child)
	var pages := TabContainer.new()
	pages.theme_type_variation = &"TabContainerInner"
	pages.size_flags_vertical = SIZE_EXPAND_FILL
	for page: Control in [timeline, values, timers]:
		pages.add_child(page)
	values.value_edited.connect(func(key: String, value: Variant) -> void: _send("set_value", [key, value]))
	var column := VBoxContainer.new()
	column.custom_minimum_size = Vector2(320.0, 200.0) * EditorInterface.get_editor_scale()
	column.add_child(pages)
	column.add_child(row)
	return column


func _send(message: String, data: Array) -> void:
	# A paused game complains of messages that it has no handler for, as it would before its first machine starts.
	if _session.is_active() and (_has_answered or not _session.is_breaked()):
		_session.send_message("%s:%s" % [CAPTURE, message], data)


func _on_started() -> void:
	_has_answered = false
	_watched_id = 0
	_status.text = ""
	_list([], 0)
	_clear("No state machine has started yet.")


## What was last seen stays, to be read after the game has ended.
func _on_stopped() -> void:
	_status.text = "Game ended" if _watched_id else ""
	_watched_id = 0
	_set_live(false)
	if view.picture.boxes.is_empty():
		_clear(_NO_GAME)


func _on_breaked(_can_debug: bool) -> void:
	_send("report", [])


func _on_clock() -> void:
	if is_visible_in_tree() or _watched_id == 0 and _status.text.is_empty():
		_ask_for_list()


func _ask_for_list() -> void:
	_send("list", [search.text, _watched_path, _has_answered])


## Each row is [id, path].
func _list(rows: Array, total: int) -> void:
	machines.clear()
	var favorite := 0
	for row: Array in rows:
		var index := machines.add_item(_short_name(row[1]), Style.icon(&"StateMachine"))
		machines.set_item_metadata(index, row[0])
		machines.set_item_tooltip(index, row[1])
		if row[0] == _watched_id:
			machines.select(index)
		if row[1] == _watched_path:
			favorite = index
	_count.text = "%d of %d machines" % [rows.size(), total]
	_count.visible = rows.size() < total
	if _watched_id == 0 and not rows.is_empty() and (_status.text.is_empty() or rows[favorite][1] == _watched_path):
		machines.select(favorite)
		_watch(favorite)


## Most machines keep their class's name, so it is their parent's that tells them apart.
func _short_name(path: String) -> String:
	var names := path.split("/").slice(-2)
	return names[0] if names[1] in ["StateMachine", "Machine"] else "/".join(names)


func _watch(index: int) -> void:
	if _session.is_active():
		_watched_id = machines.get_item_metadata(index)
		_watched_path = machines.get_item_tooltip(index)
		_clear("")
		_send("watch", [_watched_id])


func _clear(hint: String) -> void:
	view.canvas.active = []
	view.show_chart({}, hint)
	timeline.reset()
	values.show_values([])
	timers.show_timers([])


func _show_chart(chart: Dictionary) -> void:
	var is_first := view.picture.boxes.is_empty()
	view.show_chart(chart, "This machine has no states.")
	if is_first:
		view.fit()
	_events.get_popup().clear()
	for event: String in chart.events:
		_events.get_popup().add_item(event)
	_set_live(true)


func _show_status(status: Dictionary) -> void:
	_status.text = "" if status.running else "Stopped"
	if view.canvas.active != status.active:
		view.canvas.active = status.active
		view.canvas.queue_redraw()
	values.show_values(status.values)
	timers.show_timers(status.timers)


func _set_live(is_live: bool) -> void:
	event_field.editable = is_live
	_send_button.disabled = not is_live
	_events.disabled = not is_live or _events.item_count == 0


func _pick_event(index: int) -> void:
	event_field.text = _events.get_popup().get_item_text(index)


func _send_event() -> void:
	if not event_field.text.strip_edges().is_empty():
		_send("send_event", [event_field.text.strip_edges()])


func _show_context_menu(at: Vector2) -> void:
	var part := view.part_under(at)
	var entries: Array[Array] = []
	if _watched_id and part is Picture.Box and (part as Picture.Box).state > 0:
		entries.append(["Go to This State", &"Play", force_state.bind((part as Picture.Box).state)])
	for event: String in part.entry.get("events", []) if part and _watched_id else []:
		entries.append(['Send "%s"' % event, &"Signal", _send.bind("send_event", [event])])
	if part and part.entry.get("script"):
		entries.append(["Open Script", &"Script", view.open_script.bind(part)])
	view.show_menu(at, entries)
