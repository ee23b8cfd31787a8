@tool
extends VBoxContainer
## The bottom panel: the graph of the selected machine and a line for its problems, or in their place, a trial of it.

## The user wants the panel in a window of its own, or back.
signal move_requested

const EditingView := preload("graph/editing_view.gd")
const Nodes := preload("nodes.gd")
const Style := preload("graph/style.gd")
const Trial := preload("trial.gd")

const _MOST_PROBLEMS: int = 50

var view := EditingView.new()
var trial := Trial.new()
var try_button: Button

var _machines := OptionButton.new()
var _note := Label.new()
## One line high whatever it holds, so that the graph does not shift under the pointer as problems come and go.
var _problems := MenuButton.new()
## Ids, because a node may be freed, or its library reloaded, at any time.
var _machine_id: int = 0
var _footer := HBoxContainer.new()
var _is_stale: bool = false


func _init() -> void:
	name = "StateMachineGraph"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = 300.0 * Style.unit()
	add_child(view)
	add_child(_footer)
	add_child(trial)
	for child: Control in [_problems, _note, _machines]:
		_footer.add_child(child)
	try_button = view.add_button(&"Play", "Try the chart here, with no game and no scripts.", _try)
	try_button.text = "Try"
	view.add_button(&"MakeFloating", "Move this panel to a window of its own, or back.", move_requested.emit)
	for control: Control in [view.finder, view.breadcrumb]:
		control.move_to_front()
	trial.visibility_changed.connect(_make_way_for_trial)
	_problems.size_flags_horizontal = SIZE_EXPAND_FILL
	_machines.flat = true
	_machines.fit_to_longest_item = false
	_machines.tooltip_text = "The machines in this scene."
	_machines.item_selected.connect(func(index: int) -> void: _go_to(_machines.get_item_metadata(index)))
	_problems.alignment = HORIZONTAL_ALIGNMENT_LEFT
	_problems.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	var menu := _problems.get_popup()
	menu.index_pressed.connect(func(index: int) -> void: _go_to(menu.get_item_metadata(index)))
	view.edited.connect(refresh)
	visibility_changed.connect(queue_refresh)


func _ready() -> void:
	EditorInterface.get_selection().selection_changed.connect(follow_selection)
	# A machine refreshes its warnings whenever it changes, whoever changed it.
	get_tree().node_configuration_warning_changed.connect(_on_node_changed)
	follow_selection()


## Shows the machine of the selected node. With none selected, the one that is shown stays.
func follow_selection() -> void:
	for node: Node in EditorInterface.get_selection().get_selected_nodes():
		for top: Node in [Nodes.top_of(node)] if Nodes.is_part(node) else node.get_children():
			if top is StateMachine or (top and Nodes.is_part(node)):
				_machine_id = top.get_instance_id()
				break
	refresh()
	if is_visible_in_tree():
		var selected := EditorInterface.get_selection().get_selected_nodes()
		if selected.size() == 1 and Nodes.top_of(selected[0]) == view.top() and view.top():
			view.reveal_node(selected[0])
		view.show_selection()


func queue_refresh() -> void:
	if not _is_stale:
		_is_stale = true
		refresh.call_deferred()


func refresh() -> void:
	_is_stale = false
	if not is_visible_in_tree():
		return
	var tops := Nodes.tops_in_scene()
	var top := instance_from_id(_machine_id) as Node
	if top == null or not top in tops:
		top = tops[0] if tops else null
	_list_machines(tops, top)
	var chart: Dictionary = StateMachineTools.describe_chart_of(top) if top else {}
	if chart == view.picture.chart and top:
		return
	if top == null or top != view.top():
		trial.end_trial()
		view.open_chart(chart, _hint(top))
	else:
		view.show_chart(chart, _hint(top))
	_list_problems(chart)
	try_button.disabled = view.picture.boxes.is_empty()
	if trial.visible:
		_try()


func _try() -> void:
	trial.begin(view.top(), view.picture.chart)


func _make_way_for_trial() -> void:
	view.visible = not trial.visible
	_footer.visible = not trial.visible


func _on_node_changed(node: Node) -> void:
	if Nodes.is_part(node):
		queue_refresh()


func _go_to(id: int) -> void:
	var node := instance_from_id(id) as Node
	if node in Nodes.tops_in_scene():
		_machine_id = id
	if node and Nodes.is_editable(node):
		Nodes.select(node)
	refresh()


func _hint(machine: Node) -> String:
	if machine == null:
		return "Add a StateMachine node to the scene to see its chart here."
	if not Nodes.takes_children(machine):
		return "This machine has no states to show."
	return "Double-click to add a state.\nThen drag from the handle on its right edge to add a transition."


func _list_machines(machines: Array[Node], shown: Node) -> void:
	var root := EditorInterface.get_edited_scene_root()
	_machines.clear()
	_machines.visible = machines.size() > 1
	for machine: Node in machines:
		_machines.add_icon_item(
			Style.icon(machine.get_class()), str(machine.name) if machine == root else str(root.get_path_to(machine))
		)
		_machines.set_item_metadata(-1, machine.get_instance_id())
	_machines.select(machines.find(shown))
	_note.visible = shown != null and not Nodes.takes_children(shown)
	if _note.visible:
		var origin := shown.owner.scene_file_path if shown.owner else ""
		_note.text = "%s (read-only)" % (shown.get(&"chart_file") if shown.get(&"chart_file") else origin).get_file()


func _list_problems(chart: Dictionary) -> void:
	var menu := _problems.get_popup()
	var count := 0
	menu.clear()
	for kind: String in ["errors", "warnings"]:
		for entry: Dictionary in chart.get("states", []) + chart.get("transitions", []):
			var state: Dictionary = chart.states[entry.source] if entry.has("source") else entry
			for message: String in entry[kind]:
				count += 1
				if count <= _MOST_PROBLEMS:
					var icon := Style.icon(&"StatusError" if kind == "errors" else &"NodeWarning")
					menu.add_icon_item(icon, "%s: %s" % [state.name, message])
					menu.set_item_metadata(count - 1, entry.node if entry.node else state.node)
	_problems.visible = not chart.is_empty()
	_problems.disabled = count == 0
	_problems.icon = menu.get_item_icon(0) if count else Style.icon(&"StatusSuccess")
	_problems.tooltip_text = menu.get_item_text(0) if count else ""
	_problems.text = "(1 of %d) " % count if count > 1 else ""
	_problems.text += _problems.tooltip_text if count else "No problems found."
