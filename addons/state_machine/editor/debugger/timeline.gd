@tool
extends "table.gd"
## A machine's events and transitions, newest first, each with its cause or with the reason that it did nothing.

const StepText := preload("step_text.gd")

const _MOST_ROWS: int = 500

var _next_index: int = -1


func _init() -> void:
	super("Timeline", 78.0)
	select_mode = SELECT_ROW
	item_activated.connect(_open_caller)


func reset() -> void:
	_next_index = -1
	resize_rows(0)


func row_count() -> int:
	return get_root().get_child_count()


## The step of the selected row, or none.
func selected_step() -> Dictionary:
	return get_selected().get_metadata(0) if get_selected() else {}


## The step has the `chart` that it was taken in.
func add_step(step: Dictionary) -> void:
	if _next_index >= 0 and step.get("index", 0) > _next_index:
		var text: String = "%d steps came too fast to list" % (step.index - _next_index)
		_add_row({"kind": &"note", "time": step.time, "text": text, "chart": step.chart})
	_next_index = step.get("index", _next_index - 1) + 1
	_add_row(step)
	if row_count() > _MOST_ROWS:
		resize_rows(_MOST_ROWS)


func _add_row(step: Dictionary) -> void:
	var text := StepText.of(step, step.chart)
	var row := get_root().get_first_child()
	# An event that is ignored on every frame would push all else out of sight.
	step.repeats = row.get_metadata(0).repeats + 1 if row and row.get_metadata(1) == text else 1
	if step.repeats == 1:
		row = create_item(null, 0)
	row.set_metadata(0, step)
	row.set_metadata(1, text)
	row.set_text(0, "%.2f s" % step.time + ("\n#%d" % step.frame if step.has("frame") else ""))
	row.set_text_alignment(0, HORIZONTAL_ALIGNMENT_RIGHT)
	row.set_custom_color(0, Style.color(&"font_placeholder_color"))
	var frame: String = "\nFrame %d, physics tick %d" % [step.frame, step.tick] if step.has("frame") else ""
	row.set_tooltip_text(0, "%.3f seconds on the machine's clock%s" % [step.time, frame])
	row.set_text(1, text if step.repeats == 1 else "%s (%d times)" % [text, step.repeats])
	row.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
	if step.has("reason") or step.kind in [&"refused", &"problem"]:
		row.set_custom_color(1, Style.color(&"warning_color"))


func _open_caller() -> void:
	var caller: Dictionary = selected_step().get("caller", {})
	if ResourceLoader.exists(caller.get("script", "")):
		EditorInterface.edit_script(load(caller.script), caller.line)
		EditorInterface.set_main_screen_editor("Script")
