@tool
## A step of the timeline in words: what happened, and under it, what caused that.


static func of(step: Dictionary, chart: Dictionary) -> String:
	if step.has("text"):
		return step.text
	var lines: PackedStringArray = [_outcome(step)]
	if not step.get("continues", false):
		for transition: Dictionary in step.get("transitions", []):
			lines.append(_conditions(transition, step, chart))
		lines.append(_caller(step))
	return "\n".join(Array(lines).filter(func(line: String) -> bool: return not line.is_empty()))


static func _outcome(step: Dictionary) -> String:
	var data: String = " with %s" % step.data if step.has("data") else ""
	var event: String = '"%s"%s' % [step.event, data]
	var move := _move(step.from, step.to)
	var wordings := {
		"unhandled": "%s ignored. %s" % [event, step.get("reason", "")],
		"handled": "%s handled by %s" % [event, step.from],
		"deferred": "%s deferred by %s" % [event, step.from],
		"buffered": "%s buffered" % event,
		"delayed": "%s starts the delay of %s" % [event, move],
		"refused": "%s refused by _can_enter or _can_exit" % move,
		"transition": "%s on %s" % [move if move else "A transition", event] if step.event else move,
		"change": move + data,
	}
	return wordings.get(step.kind, ("%s: %s%s" % [str(step.kind).capitalize(), move, data]).trim_suffix(": "))


## States that share their names with others come as paths, of which only the parts that differ are worth reading.
static func _move(from: String, to: String) -> String:
	while "/" in from and "/" in to and from.get_slice("/", 0) == to.get_slice("/", 0):
		from = from.substr(from.find("/") + 1)
		to = to.substr(to.find("/") + 1)
	return "%s → %s" % [from, to] if from and to else from + to


static func _conditions(transition: Dictionary, step: Dictionary, chart: Dictionary) -> String:
	var words: PackedStringArray = []
	if transition.delay_expression:
		words.append("after (%s)" % transition.delay_expression)
	elif transition.delay > 0.0:
		words.append("after %s s" % String.num(transition.delay, 4).trim_suffix(".0"))
	if transition.guard:
		words.append("[%s]" % transition.guard)
	words.append_array(chart.transitions[transition.index].settings)
	if transition.readings:
		words.append("with " + transition.readings)
	return "at once" if words.is_empty() and step.event == &"" else " ".join(words)


static func _caller(step: Dictionary) -> String:
	var caller: Dictionary = step.get("caller", {})
	var verb := "sent by a timer from" if caller.has("timer") else ("sent by" if step.event else "asked by")
	if caller.has("script"):
		return "%s %s:%d, in %s" % [verb, caller.script.get_file(), caller.line, caller.function]
	if caller.has("rust"):
		return "%s the Rust state %s" % [verb, caller.rust]
	return verb.trim_suffix(" from") if caller.has("timer") else ""
