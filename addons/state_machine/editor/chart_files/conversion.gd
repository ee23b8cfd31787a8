@tool
## Turns a machine's chart file into nodes, as one step of the scene's undo history.
##
## Each change is made as it is recorded, so that the next can look at the result. Undoing runs them backwards.

const Nodes := preload("../nodes.gd")

var _machine: StateMachine
var _history := EditorInterface.get_editor_undo_redo()
## The node of each of the plan's states, by its id. The machine's id is 0.
var _nodes: Dictionary[int, Node] = {}


func _init(machine: StateMachine) -> void:
	_machine = machine


## Gives `problems`, and then changes nothing, or else `losses`: what the nodes do differently from the file.
func run() -> Dictionary:
	var plan: Dictionary = ClassDB.class_call_static(&"StateMachineChartNodes", &"plan", _machine)
	var problems: PackedStringArray = plan.problems if plan.has("problems") else _obstacles(plan.states)
	var script := GDScript.new()
	script.source_code = plan.get("script", "")
	if problems.is_empty() and script.has_source_code() and script.reload() != OK:
		problems.append("An expression in the file's actions is not valid in a script. The Output panel shows which.")
	if not problems.is_empty():
		return {"problems": problems}

	var losses: PackedStringArray = plan.losses
	_history.create_action("Convert Chart to Nodes", UndoRedo.MERGE_DISABLE, _machine, true)
	_history.add_undo_method(_machine, &"notify_property_list_changed")
	for state: Dictionary in plan.states:
		losses.append_array(_place_state(state))
	var actions := Node.new() if script.has_source_code() else null
	for state: Dictionary in plan.states:
		_fill_state(state, actions)
	if actions:
		actions.name = Nodes.free_name(_machine, "Actions")
		_add(_machine, actions)
		actions.set_script(script)
	_change(_machine, &"initial_values", _first_values(plan.values))
	_change(_machine, &"chart_file", "")
	_history.add_do_method(_machine, &"notify_property_list_changed")
	_history.commit_action(false)
	_machine.notify_property_list_changed()
	return {"losses": losses}


## Why the nodes that are there already can't be fitted in, if they can't.
func _obstacles(states: Array) -> PackedStringArray:
	var obstacles := PackedStringArray()
	var parents: Dictionary[int, Node] = {0: _machine}
	for state: Dictionary in states:
		for part: Dictionary in [state] + state.transitions:
			if part.node and not Nodes.is_own(part.node):
				obstacles.append('"%s" belongs to another scene. Convert the machine there.' % part.node.name)
		if state.node:
			parents[state.id] = state.node
		for child: Node in parents[state.parent].get_children() if state.id > 0 and parents.has(state.parent) else []:
			if child.name == state.name and child != state.node:
				obstacles.append('"%s" has the name of a state, and is in its way. Rename that node.' % child.name)
	return obstacles


func _place_state(state: Dictionary) -> PackedStringArray:
	var node: Node = _machine if state.id == 0 else state.node
	var notes := PackedStringArray()
	if node == null:
		node = State.new()
		node.name = state.name
		_add(_nodes[state.parent], node)
	elif node != _machine:
		var old_path := _machine.get_path_to(node)
		_move(node, _nodes[state.parent], -1)
		if _machine.get_path_to(node) != old_path:
			notes.append(
				'The node "%s" is now at "%s". Update any path to it.' % [old_path, _machine.get_path_to(node)]
			)
	_nodes[state.id] = node
	return notes


func _fill_state(state: Dictionary, actions: Node) -> void:
	var node := _nodes[state.id]
	_change(node, &"initial_state", _nodes.get(state.initial))
	if node != _machine:
		_fill(node, state, actions)
	for index: int in state.transitions.size():
		var planned: Dictionary = state.transitions[index]
		var target: State = _nodes.get(planned.target)
		var transition: StateTransition = planned.node
		if transition == null:
			transition = StateTransition.new()
			var wanted := "To" + target.name.left(1).to_upper() + target.name.substr(1) if target else "Transition"
			transition.name = Nodes.free_name(node, wanted)
			_add(node, transition)
		_move(transition, node, index)
		_change(transition, &"target", target)
		_fill(transition, planned, actions)


func _fill(node: Node, planned: Dictionary, actions: Node) -> void:
	for property: String in planned.properties:
		_change(node, property, planned.properties[property])
	for signal_name: String in planned.signals:
		var method := Callable(actions, planned.signals[signal_name])
		node.connect(signal_name, method, CONNECT_PERSIST)
		_history.add_do_method(node, &"connect", signal_name, method, CONNECT_PERSIST)
		_history.add_undo_method(node, &"disconnect", signal_name, method)


## The machine's own values came before the file's, and still do.
func _first_values(of_file: Dictionary) -> Dictionary:
	var values := {}
	values.merge(_machine.initial_values)
	values.merge(of_file)
	return values


func _add(parent: Node, node: Node) -> void:
	var root := EditorInterface.get_edited_scene_root()
	parent.add_child(node)
	node.owner = root
	_history.add_do_method(parent, &"add_child", node)
	_history.add_do_property(node, &"owner", root)
	_history.add_do_reference(node)
	_history.add_undo_method(parent, &"remove_child", node)


func _move(node: Node, parent: Node, index: int) -> void:
	var old_parent := node.get_parent()
	_history.add_undo_method(old_parent, &"move_child", node, node.get_index())
	if parent != old_parent:
		_history.add_undo_property(node, &"name", node.name)
		_history.add_undo_method(node, &"reparent", old_parent, false)
		_history.add_do_method(node, &"reparent", parent, false)
		node.reparent(parent, false)
	_history.add_do_method(parent, &"move_child", node, index)
	parent.move_child(node, index)


func _change(node: Node, property: StringName, value: Variant) -> void:
	if node.get(property) != value:
		_history.add_undo_property(node, property, node.get(property))
		_history.add_do_property(node, property, value)
		node.set(property, value)
