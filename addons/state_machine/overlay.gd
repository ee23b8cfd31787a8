@icon("icons/overlay.svg")
class_name StateMachineOverlay
extends PanelContainer
## Shows a machine's active states and its last few steps, in the running game.
##
## Put it under a [CanvasLayer], or under the agent to have it follow. It sizes itself and lets clicks through.

const _ACTIVE_COLOR := Color("8eef97")
const _STEP_COLOR := Color("c9d1de")
const _BACKGROUND := Color("141a26d0")

## The machine to show.
@export var machine: StateMachine:
	set = set_machine
## How many recent steps to list, newest first.
@export_range(0, 16) var step_count: int = 4:
	set(value):
		step_count = value
		_is_stale = true
## A heading. None is shown if it is empty.
@export var title: String = "":
	set(value):
		title = value
		_is_stale = true
## The size of the text.
@export_range(6, 48) var font_size: int = 14:
	set(value):
		font_size = value
		_is_stale = true

var _title := Label.new()
var _states := Label.new()
var _steps := Label.new()
var _is_stale: bool = true
var _was_running: bool = false


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	var column := VBoxContainer.new()
	column.mouse_filter = MOUSE_FILTER_IGNORE
	column.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	column.add_theme_constant_override(&"separation", 2)
	add_child(column, false, INTERNAL_MODE_FRONT)
	for label: Label in [_title, _states, _steps]:
		label.add_theme_constant_override(&"line_spacing", 0)
		column.add_child(label)
	_states.add_theme_color_override(&"font_color", _ACTIVE_COLOR)
	_steps.add_theme_color_override(&"font_color", _STEP_COLOR)


func _ready() -> void:
	if not has_theme_stylebox_override(&"panel"):
		var panel := StyleBoxFlat.new()
		panel.bg_color = _BACKGROUND
		panel.set_corner_radius_all(6)
		panel.set_content_margin_all(font_size * 0.6)
		add_theme_stylebox_override(&"panel", panel)
	_refresh()


func _process(_delta: float) -> void:
	if _is_stale or _was_running != _is_running():
		_refresh()


## Shows another machine, or none.
func set_machine(value: StateMachine) -> void:
	for change: Signal in _changes():
		change.disconnect(_mark_stale)
	machine = value
	for change: Signal in _changes():
		change.connect(_mark_stale)
	_is_stale = true


## The active states as they are shown: a path for each, one to a line.
func get_states_text() -> String:
	if not is_instance_valid(machine):
		return "No machine"
	if not machine.is_running():
		return "Stopped"
	var lines: PackedStringArray = []
	for leaf: StringName in machine.get_active_leaves():
		var state: State = machine.get_state(leaf)
		lines.append((str(machine.get_path_to(state)) if state else str(leaf)).replace("/", " › "))
	return "\n".join(lines)


## The recent steps as they are shown: one to a line, newest first.
func get_steps_text() -> String:
	if not is_instance_valid(machine):
		return ""
	var lines: PackedStringArray = []
	var trace: Array[Dictionary] = machine.get_trace()
	while not trace.is_empty() and lines.size() < step_count:
		var step: Dictionary = trace.pop_back()
		if step.kind == "start":
			lines.append("Start: %s" % step.to)
		elif step.to and not step.kind in ["delayed", "refused"]:
			var has_moved: bool = step.from and step.from != step.to
			var move: String = "%s » %s" % [step.from, step.to] if has_moved else str(step.to)
			lines.append("%s  (%s)" % [move, step.event] if step.event else move)
		elif step.kind == "unhandled":
			lines.append("%s ignored" % step.event)
	return "\n".join(lines)


func _changes() -> Array[Signal]:
	if not is_instance_valid(machine):
		return []
	return [machine.state_changed, machine.event_unhandled, machine.loaded]


func _mark_stale(_first: Variant = null, _second: Variant = null) -> void:
	_is_stale = true


func _is_running() -> bool:
	return is_instance_valid(machine) and machine.is_running()


func _refresh() -> void:
	_is_stale = false
	_was_running = _is_running()
	_title.text = title
	_states.text = get_states_text()
	_steps.text = get_steps_text()
	for label: Label in [_title, _states, _steps]:
		label.visible = not label.text.is_empty()
		label.add_theme_font_size_override(&"font_size", roundi(font_size * 0.85) if label == _steps else font_size)
