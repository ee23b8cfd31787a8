@tool
extends "table.gd"
## What the watched machine is waiting for.


func _init() -> void:
	super("Timers", 72.0)
	select_mode = SELECT_ROW


func show_timers(timers: Array) -> void:
	var rows := resize_rows(timers.size())
	for index: int in timers.size():
		var timer: Dictionary = timers[index]
		var words: PackedStringArray = [str(timer.state) if timer.state else str(timer.kind)]
		if timer.target:
			words.append("→ %s" % timer.target)
		if timer.event:
			words.append("(%s)" % timer.event)
		rows[index].set_text(0, "%.1f s" % timer.seconds_left)
		rows[index].set_text_alignment(0, HORIZONTAL_ALIGNMENT_RIGHT)
		rows[index].set_text(1, " ".join(words))
