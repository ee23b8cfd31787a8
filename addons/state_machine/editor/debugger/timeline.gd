@tool
extends "table.gd"
## The watched machine's events and transitions, newest first, with the reason for each event that did nothing.

const _MOST_ROWS: int = 500


func _init() -> void:
	super("Timeline", 72.0)
	select_mode = SELECT_ROW


func reset() -> void:
	resize_rows(0)


func add_steps(steps: Array) -> void:
	for step: Dictionary in steps:
		var text := _describe(step)
		var row := get_root().get_first_child()
		# An event that is ignored on every frame would push all else out of sight.
		var repeats: int = row.get_metadata(0) + 1 if row and row.get_metadata(1) == text else 1
		if repeats == 1:
			row = create_item(null, 0)
		row.set_metadata(0, repeats)
		row.set_metadata(1, text)
		row.set_text(0, "%.2f" % step.time)
		row.set_text_alignment(0, HORIZONTAL_ALIGNMENT_RIGHT)
		row.set_custom_color(0, Style.color(&"font_placeholder_color"))
		row.set_tooltip_text(0, "Seconds on the machine's clock.")
		row.set_text(1, text if repeats == 1 else "%s (%d times)" % [text, repeats])
		row.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
		if step.has("reason") or step.kind == &"refused":
			row.set_custom_color(1, Style.color(&"warning_color"))
	resize_rows(mini(get_root().get_child_count(), _MOST_ROWS))


func _describe(step: Dictionary) -> String:
	var event: String = '"%s"' % step.event
	var move: String = "%s → %s" % [step.from, step.to] if step.from and step.to else str(step.from) + str(step.to)
	var wordings := {
		"unhandled": "%s ignored. %s" % [event, step.get("reason", "")],
		"handled": "%s handled by %s" % [event, step.from],
		"deferred": "%s deferred by %s" % [event, step.from],
		"buffered": "%s buffered" % event,
		"delayed": "%s starts the delay of %s" % [event, move],
		"refused": "%s refused by _can_enter or _can_exit" % move,
		"transition": "%s on %s" % [move, event] if step.event else move,
		"change": move,
	}
	return wordings.get(step.kind, ("%s: %s" % [str(step.kind).capitalize(), move]).trim_suffix(": "))
