@tool
## The project's breakpoints on states and transitions. They are kept with the editor's own data, and not in scenes.

## Each node in it has `show_breakpoints` called when they change.
const GROUP := &"_state_machine_breakpoints"
## A game reads them from here as it starts.
const VARIABLE := "STATE_MACHINE_BREAKPOINTS"


## For each chart's key, the names of its breakpoints.
static func all() -> Dictionary:
	return EditorInterface.get_editor_settings().get_project_metadata("state_machine", "breakpoints", {}).duplicate(
		true
	)


static func of(chart: Dictionary) -> Array:
	return all().get(chart.get("key", ""), [])


static func toggle(chart: Dictionary, point: String) -> void:
	var points := of(chart)
	if point in points:
		points.erase(point)
	else:
		points.append(point)
	set_in(chart, points)


static func set_in(chart: Dictionary, points: Array) -> void:
	var changed := all()
	changed[chart.key] = points
	if points.is_empty():
		changed.erase(chart.key)
	EditorInterface.get_editor_settings().set_project_metadata("state_machine", "breakpoints", changed)
	publish()


static func publish() -> void:
	OS.set_environment(VARIABLE, JSON.stringify(all()))
	EditorInterface.get_base_control().get_tree().call_group(GROUP, &"show_breakpoints")
