@tool
extends "debugger/monitor.gd"
## Runs the panel's chart with no game: the user sends its events, sets its values and moves its clock.

## How often the monitor is brought up to date while the clock runs by itself.
const _REFRESH_SECONDS: float = 0.1

## A button for each event that the active states listen for.
var event_buttons := HFlowContainer.new()
var play_button: Button

var _skip_button: Button
var _top_id: int = 0
## What the user has set. It outlasts a restart, but not another chart.
var _chosen: Dictionary = {}
var _offered: Variant = null
var _unplayed: float = 0.0


func _init() -> void:
	super()
	values.name = "Values"
	view.add_button(&"Stop", "End the trial, and go back to editing.", end_trial)
	view.add_button(&"Reload", "Start again, with the values that you have set.", _restart)
	play_button = view.add_button(&"Play", "Let time pass.", func() -> void: set_process(play_button.button_pressed))
	play_button.toggle_mode = true
	_skip_button = view.add_button(&"Timer", "Skip to the next timer.", _tell.bind("skip", []))
	view.add_button(&"", "Let one second pass.", _tell.bind("advance", [1.0])).text = "+1 s"
	for control: Control in [view.finder, view.breadcrumb]:
		control.move_to_front()
	event_buttons.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	view.add_sibling(event_buttons)
	view.part_pressed.connect(_follow_arrow, CONNECT_DEFERRED)
	commanded.connect(_tell)
	hide()


func _ready() -> void:
	set_process(false)


func _process(delta: float) -> void:
	_unplayed += delta if is_visible_in_tree() else 0.0
	if _unplayed >= _REFRESH_SECONDS:
		_tell("advance", [_unplayed])
		_unplayed = 0.0


## Starts the chart of a machine, or of a scene whose root is a State.
func begin(top: Node, chart: Dictionary) -> void:
	if top.get_instance_id() != _top_id:
		_chosen = {}
	_top_id = top.get_instance_id()
	if not visible:
		clear("")
	show()
	# A breakpoint stops a game, and so is not offered here.
	show_chart(chart.merged({"key": ""}, true))
	is_live = true
	_restart()


func end_trial() -> void:
	if visible:
		StateMachineTools.tell_trial("end", [])
		play_button.button_pressed = false
		set_process(false)
		hide()


func _restart() -> void:
	forget_steps()
	_take(StateMachineTools.start_trial(instance_from_id(_top_id) as Node, _chosen))


func _tell(command: String, arguments: Array) -> void:
	if command == "set_value":
		_chosen[arguments[0]] = arguments[1]
	_take(StateMachineTools.tell_trial(command, arguments))


func _take(answer: Dictionary) -> void:
	if answer.has("error"):
		var message: String = "This chart can't be tried until its errors are mended. " + answer.error
		EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)
	if not answer.has("status"):
		end_trial()
		return
	for step: Dictionary in answer.steps:
		add_step(step)
	show_status(answer.status)
	remark = "%.2f s" % answer.status.time
	_skip_button.disabled = not answer.status.waits
	_offer(answer.status.events)


func _offer(events: PackedStringArray) -> void:
	if _offered != null and events == _offered:
		return
	_offered = events
	for child: Node in event_buttons.get_children():
		event_buttons.remove_child(child)
		child.queue_free()
	for event: String in events if events else PackedStringArray([""]):
		var button := Button.new()
		button.text = event if event else "No active state listens for an event."
		button.icon = Style.icon(&"Signal")
		button.disabled = event.is_empty()
		button.pressed.connect(_tell.bind("send_event", [event, null]), CONNECT_DEFERRED)
		event_buttons.add_child(button)


## A click on an arrow sends its event. For one that stands for a script, it does what the script would.
func _follow_arrow(part: Picture.Part) -> void:
	var arrow := part as Picture.Arrow
	if arrow and arrow.is_scripted() and arrow.entry.source in view.canvas.active:
		force_state(arrow.entry.targets[0])
	elif arrow and arrow.entry.events:
		_tell("send_event", [arrow.entry.events[0], null])
	if arrow:
		view.show_parts_selected([])
