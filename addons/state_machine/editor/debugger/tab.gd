@tool
extends HSplitContainer
## One game's machines: a list to choose from, and a monitor of the one that is watched.

const Breakpoints := preload("breakpoints.gd")
const Monitor := preload("monitor.gd")
const Style := preload("../graph/style.gd")

const CAPTURE := "state_machine"
## A game reads from here the path of the machine to watch from its start. Until that comes, it watches its first.
const WATCH_VARIABLE := "STATE_MACHINE_WATCH"
const _LIST_SECONDS: float = 0.5
const _NO_GAME := "Run the project to watch its state machines."

var search := LineEdit.new()
var machines := ItemList.new()
var monitor := Monitor.new()
var continue_button := Button.new()

var _session: EditorDebuggerSession
var _count := Label.new()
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
	session.continued.connect(_on_continued)
	add_to_group(Breakpoints.GROUP)
	add_child(_build_list())
	add_child(monitor)
	monitor.commanded.connect(_send)
	monitor.footer.add_child(continue_button)
	monitor.clear(_NO_GAME)
	continue_button.text = "Continue"
	continue_button.hide()
	continue_button.pressed.connect(session.send_message.bind("continue", []))
	var clock := Timer.new()
	clock.autostart = true
	clock.wait_time = _LIST_SECONDS
	clock.timeout.connect(_on_clock)
	add_child(clock)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		search.right_icon = Style.icon(&"Search")
		continue_button.icon = Style.icon(&"DebugContinue")


func receive(message: String, data: Array) -> void:
	if not _has_answered:
		_has_answered = true
		# A game on another device has not had them through its environment.
		show_breakpoints()
	match message:
		"machines":
			_list(data[0], data[1])
		"watching":
			_on_watching(data[0], data[1])
		"chart":
			monitor.show_chart(data[0])
		"step":
			monitor.add_step(data[0])
		"status":
			monitor.show_status(data[0])
		"paused":
			monitor.remark = "About to " + data[0]
			continue_button.show()
		"gone":
			_watched_id = 0
			monitor.end("Freed")


func show_breakpoints() -> void:
	if _has_answered:
		_send("breakpoints", [JSON.stringify(Breakpoints.all())])


func stop_watching() -> void:
	if _has_answered:
		_send("breakpoints", ["{}"])
		_send("watch", [0])


func _build_list() -> Control:
	var column := VBoxContainer.new()
	column.custom_minimum_size.x = 120.0 * EditorInterface.get_editor_scale()
	search.placeholder_text = "Filter"
	search.clear_button_enabled = true
	search.text_changed.connect(_ask_for_list.unbind(1))
	machines.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	machines.size_flags_vertical = SIZE_EXPAND_FILL
	machines.item_selected.connect(_watch)
	_count.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	for child: Control in [search, machines, _count]:
		column.add_child(child)
	return column


func _send(message: String, data: Array) -> void:
	# A paused game complains of messages that it has no handler for, as it would before its first machine starts.
	if _session.is_active() and (_has_answered or not _session.is_breaked()):
		_session.send_message("%s:%s" % [CAPTURE, message], data)


func _on_started() -> void:
	_has_answered = false
	_watched_id = 0
	monitor.remark = ""
	monitor.clear("No state machine has started yet.")
	_list([], 0)


## What was last seen stays, to be read and rewound after the game has ended.
func _on_stopped() -> void:
	_on_continued()
	monitor.end("Game ended" if _watched_id else monitor.remark)
	_watched_id = 0
	if monitor.view.picture.boxes.is_empty():
		monitor.clear(_NO_GAME)


func _on_breaked(_can_debug: bool) -> void:
	_send("report", [])
	# The editor turns to its stack trace, which can't say why the game has stopped.
	if continue_button.visible:
		show.call_deferred()


func _on_continued() -> void:
	if continue_button.visible:
		continue_button.hide()
		monitor.remark = ""


func _on_watching(id: int, path: String) -> void:
	_watched_id = id
	_watched_path = path
	OS.set_environment(WATCH_VARIABLE, path)
	monitor.clear("")
	monitor.remark = ""
	monitor.is_live = true
	machines.deselect_all()
	for index: int in machines.item_count:
		if machines.get_item_metadata(index) == id:
			machines.select(index)


func _on_clock() -> void:
	if is_visible_in_tree() or _watched_id == 0 and monitor.remark.is_empty():
		_ask_for_list()


func _ask_for_list() -> void:
	_send("list", [search.text, _watched_path, machines.item_count > 0])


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
	if _watched_id == 0 and not rows.is_empty() and (monitor.remark.is_empty() or rows[favorite][1] == _watched_path):
		_watch(favorite)


## Most machines keep their class's name, so it is their parent's that tells them apart.
func _short_name(path: String) -> String:
	var names := path.split("/").slice(-2)
	return names[0] if names[1] in ["StateMachine", "Machine"] else "/".join(names)


func _watch(index: int) -> void:
	_send("watch", [machines.get_item_metadata(index)])
