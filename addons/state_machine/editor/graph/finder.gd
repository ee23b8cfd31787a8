@tool
extends LineEdit
## Finds a state or an event as its name is typed. The arrow keys choose, Enter goes there, and Escape gives up.

signal state_found(state: int)
signal event_found(event: String)

const Style := preload("style.gd")

const _MOST_ROWS: int = 50

var chart: Dictionary = {}
## It belongs over the graph, so the view makes it its own child.
var results := ItemList.new()

var _query: String = ""


func _init() -> void:
	placeholder_text = "Find"
	tooltip_text = "Find a state or an event. (Ctrl+F)"
	custom_minimum_size.x = 100.0 * EditorInterface.get_editor_scale()
	keep_editing_on_text_submit = true
	results.hide()
	results.focus_mode = FOCUS_NONE
	results.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	results.item_clicked.connect(_choose.unbind(2))
	text_changed.connect(func(_typed: String) -> void: _search(text))
	focus_exited.connect(results.hide)


func _gui_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key == null or not key.pressed or not key.keycode in [KEY_UP, KEY_DOWN, KEY_ENTER, KEY_KP_ENTER, KEY_ESCAPE]:
		return
	accept_event()
	# Typing is announced at the end of the frame.
	if text != _query:
		_search(text)
	var chosen := results.get_selected_items() if results.visible else PackedInt32Array()
	if key.keycode == KEY_ESCAPE:
		_close()
	elif chosen and key.keycode in [KEY_UP, KEY_DOWN]:
		results.select(posmod(chosen[0] + (1 if key.keycode == KEY_DOWN else -1), results.item_count))
		results.ensure_current_is_visible()
	elif chosen:
		_choose(chosen[0])


func _search(query: String) -> void:
	# Each is its rank, its text, its icon, and a state's index or an event's name.
	var rows: Array[Array] = []
	var states: Array = chart.get("states", [])
	var events: Dictionary[String, bool] = {}
	for index: int in range(1, states.size()):
		var place: String = states[index].path.get_base_dir().trim_prefix("/").replace("/", " › ")
		var label: String = "%s   in %s" % [states[index].name, place] if place else states[index].name
		rows.append([_rank(query, states[index].name, place), label, &"State", index])
	for transition: Dictionary in chart.get("transitions", []):
		for event: String in transition.events:
			events[event] = true
	for event: String in events:
		rows.append([_rank(query, event, ""), event, &"Signal", event])
	_query = query
	results.clear()
	for rank: int in 3:
		for row: Array in rows:
			if row[0] == rank and results.item_count < _MOST_ROWS:
				results.set_item_metadata(results.add_item(row[1], Style.icon(row[2])), row[3])
	if results.item_count > 0:
		results.select(0)
	else:
		results.set_item_disabled(results.add_item("No state or event has this name."), true)
	_show_results(not query.strip_edges().is_empty())


## 0 for the name itself, 1 for its start, 2 if each word is in the name or its place, and -1 for no match.
func _rank(query: String, own_name: String, place: String) -> int:
	var words := Array(query.split(" ", false))
	if own_name.findn(query.strip_edges()) == 0:
		return 0 if own_name.length() == query.strip_edges().length() else 1
	return 2 if words.any(own_name.containsn) and words.all((own_name + " " + place).containsn) else -1


func _show_results(is_shown: bool) -> void:
	var unit := EditorInterface.get_editor_scale()
	var room := results.get_parent_area_size()
	var corner := global_position + Vector2(0.0, size.y + 4.0) - results.get_parent_control().global_position
	results.add_theme_stylebox_override(&"panel", get_theme_stylebox(&"panel", &"PopupMenu"))
	results.size.x = 320.0 * unit
	results.force_update_list_size()
	results.size.y = minf(results.get_item_rect(results.item_count - 1).end.y + 12.0 * unit, room.y - corner.y - 8.0)
	results.position = Vector2(maxf(minf(corner.x, room.x - results.size.x), 0.0), corner.y)
	results.visible = is_shown


func _choose(row: int) -> void:
	var found: Variant = results.get_item_metadata(row)
	if found != null:
		_close()
		(state_found if found is int else event_found).emit(found)


func _close() -> void:
	text = ""
	_query = ""
	results.hide()
	results.get_parent_control().grab_focus()
