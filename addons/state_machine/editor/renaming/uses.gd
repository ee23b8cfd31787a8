@tool
extends RefCounted
## The places that name a state or an event, each with what it would become under a new name.

## UNSURE is listed, but is changed only if the user ticks it.
enum Verdict { OTHER, UNSURE, SURE }

const Nodes := preload("../nodes.gd")
const ScriptEdit := preload("script_edit.gd")

const _EXPRESSIONS: Array[StringName] = [
	&"guard", &"delay_expression", &"cooldown_expression", &"priority_expression", &"weight_expression"
]

var found: Array[Use] = []

var _top: Node
## Null for an event.
var _state: State
var _old: String
var _new: String


class Use:
	## What it is listed under, and where in that it is.
	var group: String
	var place: String
	var before: String
	var after: String
	var is_accepted: bool
	## For a line of a script, its index. The group is then the script's path.
	var line: int = -1
	## For anything else, the calls that make the change and take it back, each as an object, a method and arguments.
	var do_calls: Array[Array] = []
	var undo_calls: Array[Array] = []


## `state` must still have its old name.
func _init(top: Node, state: State, old_name: String, new_name: String) -> void:
	_top = top
	_state = state
	_old = old_name
	_new = new_name
	var scene := Nodes.subtree(EditorInterface.get_edited_scene_root())
	for part: Node in Nodes.parts_under(top).filter(Nodes.is_editable):
		_search_properties(part)
		_search_connections(part)
	for node: Node in scene:
		if node is AnimationMixer:
			_search_animations(node as AnimationMixer)
	_search_scripts(scene)


## Adds the uses that are accepted to the action that is being built.
func add_to(history: EditorUndoRedoManager) -> void:
	var edits: Dictionary[String, ScriptEdit] = {}
	# An animation in a file of its own would otherwise go to the global history.
	history.force_fixed_history()
	for use: Use in found.filter(func(any: Use) -> bool: return any.is_accepted):
		if use.line >= 0:
			edits.get_or_add(use.group, ScriptEdit.new(use.group)).changes.append([use.line, use.before, use.after])
		for step: Array in use.do_calls:
			history.callv(&"add_do_method", step)
		for step: Array in use.undo_calls:
			history.callv(&"add_undo_method", step)
	for edit: ScriptEdit in edits.values():
		history.add_do_method(edit, &"apply", false)
		history.add_undo_method(edit, &"apply", true)


func _search_properties(part: Node) -> void:
	var changes: Array[Array] = []
	if part is StateTransition:
		var event := _rename(str(part.get(&"event")), "event", [part])
		changes.append([&"event", StringName(event[0]), event[1]])
		for property: StringName in _EXPRESSIONS:
			var text: String = part.get(property)
			changes.append([property] + _rewrite(text, StateMachineTools.find_literals(text), [part]))
	elif part is State:
		var events := Array((part as State).deferred_events).map(_rename.bind("event", [part]))
		var verdict: int = events.map(func(event: Array) -> int: return event[1]).max() if events else Verdict.OTHER
		var texts := events.map(func(event: Array) -> String: return event[0])
		changes.append([&"deferred_events", PackedStringArray(texts), verdict])
	for change: Array in changes:
		if change[2] != Verdict.OTHER:
			var before: Variant = part.get(change[0])
			var use := _add("Nodes", "%s: %s" % [_top.get_path_to(part), change[0]], before, change[1], change[2])
			use.do_calls = [[part, &"set", change[0], change[1]]]
			use.undo_calls = [[part, &"set", change[0], before]]


func _search_connections(part: Node) -> void:
	for link: Dictionary in part.get_incoming_connections():
		var callable: Callable = link.callable
		var sender: Node = (link.signal as Signal).get_object() as Node
		var renamed := _rename_arguments(callable.get_method(), callable.get_bound_arguments(), part)
		if (
			renamed[1] == Verdict.OTHER
			or not link.flags & CONNECT_PERSIST
			or sender == null
			or not Nodes.is_editable(sender)
		):
			continue
		var called := Callable(part, callable.get_method()).bindv(renamed[0])
		called = (
			called.unbind(callable.get_unbound_arguments_count()) if callable.get_unbound_arguments_count() else called
		)
		var signal_name := (link.signal as Signal).get_name()
		var shown := [callable.get_bound_arguments(), renamed[0]].map(_call_text.bind(callable.get_method()))
		var use := _add("Signals", "%s: %s" % [sender.name, signal_name], shown[0], shown[1], renamed[1])
		use.do_calls = [
			[sender, &"disconnect", signal_name, callable], [sender, &"connect", signal_name, called, link.flags]
		]
		use.undo_calls = [
			[sender, &"disconnect", signal_name, called], [sender, &"connect", signal_name, callable, link.flags]
		]


func _search_animations(mixer: AnimationMixer) -> void:
	var base := mixer.get_node_or_null(mixer.root_node)
	for animation_name: String in mixer.get_animation_list() if base else PackedStringArray():
		var animation := mixer.get_animation(animation_name)
		var file := animation.resource_path.get_slice("::", 0)
		var is_saved := file in ["", EditorInterface.get_edited_scene_root().scene_file_path] or file.ends_with("res")
		var is_listed := func(use: Use) -> bool: return use.do_calls and use.do_calls[0][0] == animation
		# A tree and its player have the same animations.
		for track: int in animation.get_track_count() if is_saved and not found.any(is_listed) else 0:
			_search_track(animation, track, base, "Animation " + animation_name)


func _search_track(animation: Animation, track: int, base: Node, group: String) -> void:
	var path := animation.track_get_path(track)
	var moved := _rename(path.get_concatenated_names(), "path", [base])
	if moved[1] != Verdict.OTHER:
		var new_path := NodePath(moved[0] + str(path).trim_prefix(path.get_concatenated_names()))
		var use := _add(group, "track", path, new_path, moved[1])
		use.do_calls = [[animation, &"track_set_path", track, new_path]]
		use.undo_calls = [[animation, &"track_set_path", track, path]]
	var receiver := base.get_node_or_null(path)
	if animation.track_get_type(track) != Animation.TYPE_METHOD or receiver == null:
		return
	for index: int in animation.track_get_key_count(track):
		var key: Dictionary = animation.track_get_key_value(track, index)
		var renamed := _rename_arguments(key.method, key.args, receiver)
		if renamed[1] != Verdict.OTHER:
			var shown := [key.args, renamed[0]].map(_call_text.bind(key.method))
			var use := _add(
				group, "%.2f s" % animation.track_get_key_time(track, index), shown[0], shown[1], renamed[1]
			)
			use.do_calls = [
				[animation, &"track_set_key_value", track, index, {"method": key.method, "args": renamed[0]}]
			]
			use.undo_calls = [[animation, &"track_set_key_value", track, index, key]]


func _search_scripts(scene: Array[Node]) -> void:
	var users: Dictionary[String, Array] = {}
	for node: Node in scene:
		var script: Script = node.get_script()
		while script:
			users.get_or_add(script.resource_path, []).append(node)
			script = script.get_base_script()
	_add_script_files(EditorInterface.get_resource_filesystem().get_filesystem(), users)
	for path: String in users:
		var text := ScriptEdit.read(path) if ResourceLoader.exists(path) else ""
		var lines := text.split("\n")
		var by_line: Dictionary[int, Array] = {}
		for literal: Dictionary in StateMachineTools.find_literals(text if _old in text else ""):
			# What another scene's script asks of itself, it asks of another machine.
			if users[path] or not literal.for_self:
				by_line.get_or_add(literal.line - 1, []).append(literal)
		for index: int in by_line:
			var line := lines[index].trim_suffix("\r")
			var rewritten := _rewrite(line, by_line[index], users[path])
			if rewritten[1] != Verdict.OTHER:
				_add(path, "line %d" % (index + 1), line, rewritten[0], rewritten[1]).line = index


func _add_script_files(folder: EditorFileSystemDirectory, users: Dictionary) -> void:
	for index: int in folder.get_file_count():
		if folder.get_file(index).get_extension() in ["gd", "cs"]:
			users.get_or_add(folder.get_file_path(index), [])
	for index: int in folder.get_subdir_count():
		if folder.get_subdir(index).get_path() != "res://addons/state_machine/":
			_add_script_files(folder.get_subdir(index), users)


## A line of code with its literals renamed, and the verdict. Where some are sure, the unsure ones stay.
func _rewrite(line: String, literals: Array, users: Array) -> Array:
	var renamed := literals.map(func(literal: Dictionary) -> Array: return _rename(literal.text, literal.role, users))
	var verdict: int = renamed.map(func(one: Array) -> int: return one[1]).max() if renamed else Verdict.OTHER
	if verdict == Verdict.OTHER or "\n" in line:
		return [line, Verdict.OTHER]
	for index: int in range(literals.size() - 1, -1, -1):
		if renamed[index][1] == verdict:
			var text: String = renamed[index][0]
			var quote := line[literals[index].start]
			if not quote in "\"'":
				quote = "" if text.replace("/", "_").is_valid_unicode_identifier() else '"'
			text = quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote if quote else text
			line = line.left(literals[index].start) + text + line.substr(literals[index].end)
	return [line, verdict]


## The arguments of a call to `receiver` with their names renamed, and the verdict.
func _rename_arguments(method: String, arguments: Array, receiver: Node) -> Array:
	var literals := StateMachineTools.find_literals("%s(%s)" % [method, '"", '.repeat(arguments.size())])
	var renamed := arguments.duplicate()
	var verdict: int = Verdict.OTHER
	for index: int in mini(arguments.size(), literals.size()):
		if arguments[index] is String or arguments[index] is StringName:
			var one := _rename(arguments[index], literals[index].role, [receiver])
			renamed[index] = type_convert(one[0], typeof(arguments[index]))
			verdict = maxi(verdict, one[1])
	return [renamed, verdict]


## A text under the new name, and the verdict. `users` are the nodes of this scene whose text it is.
func _rename(text: String, role: String, users: Array) -> Array:
	var is_ours := users.any(func(node: Node) -> bool: return Nodes.top_of(node) in [_top, null])
	var limit: int = Verdict.SURE if is_ours and role else (Verdict.UNSURE if users or role else Verdict.OTHER)
	if _state == null:
		var is_it := role in ["event", ""] and (text == _old or text.begins_with(_old + "."))
		return [_new + text.trim_prefix(_old), limit] if is_it else [text, Verdict.OTHER]
	if role in ["event", ""] and text == "done." + _old and _state.state_kind == State.KIND_FINAL:
		var is_its_parents := users.any(func(node: Node) -> bool: return node.get_parent() == _state.get_parent())
		return ["done." + _new, limit if is_its_parents else mini(limit, Verdict.UNSURE)]
	var steps := text.split("/")
	for index: int in steps.size() if role != "event" else 0:
		var verdict := (
			_judge("/".join(steps.slice(0, index + 1)), role, users) if steps[index] == _old else Verdict.OTHER
		)
		if mini(verdict, limit) != Verdict.OTHER:
			steps[index] = _new
			return ["/".join(steps), mini(verdict, limit)]
	return [text, Verdict.OTHER]


## Whether a name or a path means the state to all of its users, to some, or to none.
func _judge(path: String, role: String, users: Array) -> Verdict:
	var meanings := []
	for user: Node in users if users or role == "path" else [_top]:
		var asker := user if Nodes.top_of(user) else _top
		meanings.append(user.get_node_or_null(path) if role == "path" else StateMachineTools.find_state(asker, path))
	if meanings and meanings.count(_state) == meanings.size():
		return Verdict.SURE
	return Verdict.UNSURE if _state in meanings or (null in meanings and role != "path") else Verdict.OTHER


func _call_text(arguments: Array, method: String) -> String:
	return "%s(%s)" % [method, ", ".join(arguments.map(var_to_str))]


func _add(group: String, place: String, before: Variant, after: Variant, verdict: int) -> Use:
	var use := Use.new()
	use.group = group
	use.place = place
	use.before = str(before)
	use.after = str(after)
	use.is_accepted = verdict == Verdict.SURE
	found.append(use)
	return use
