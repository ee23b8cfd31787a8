@tool
extends "editor_case.gd"
## Help, completion, the template and the inspector.

const CLASSES := ["StateMachine", "State", "StateTransition", "StateBlackboard", "StateMachineTools"]


func _help_text(type: String) -> String:
	var scripts := EditorInterface.get_script_editor()
	scripts.goto_help("class_name:" + type)
	var page: Node = scripts.find_children(type, "EditorHelp", true, false).front()
	var label: RichTextLabel = page.find_children("*", "RichTextLabel", false, false).front()
	await until(label.is_finished, "the page is laid out")
	return label.get_parsed_text().replace("\u00a0", " ").replace("\u2060", "")


func test_every_class_and_member_has_help() -> void:
	for type: String in CLASSES:
		var text := await _help_text(type)
		check(not "no description" in text, type)
		check(not RegEx.create_from_string("\\[/?(code|method|member|param|constant|signal)").search(text), type)
		var is_member := func(property): return not property.usage & PROPERTY_USAGE_GROUP
		var properties := ClassDB.class_get_property_list(type, true).filter(is_member)
		var accessors := []
		for property in properties:
			accessors.append(ClassDB.class_get_property_getter(type, property.name))
			accessors.append(ClassDB.class_get_property_setter(type, property.name))
		for member in properties + ClassDB.class_get_signal_list(type, true):
			check(member.name in text, member.name)
		for constant in ClassDB.class_get_integer_constant_list(type, true):
			check("%s = %d" % [constant, ClassDB.class_get_integer_constant(type, constant)] in text, constant)
		for method in ClassDB.class_get_method_list(type, true):
			var parameters := ", ".join(method.args.map(func(argument): return argument.name + ": [^,]+"))
			var signature := RegEx.create_from_string("%s\\(%s\\)" % [method.name, parameters])
			check(method.name in accessors or signature.search(text) != null, "%s.%s" % [type, method.name])


func test_hooks_are_offered_in_completion() -> void:
	EditorInterface.edit_script(script("\n"))
	await process_frames(2)
	var code: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	code.set_caret_line(2)
	code.insert_text_at_caret("func _phys")
	code.request_code_completion(true)
	var options := code.get_code_completion_options().map(func(option): return option.display_text)
	check(options.any(func(option): return option.begins_with("_physics_update(delta")), str(options))
	code.undo()


func test_the_template_is_offered_for_a_state_and_compiles() -> void:
	var dialog := ScriptCreateDialog.new()
	add_child(dialog)
	dialog.config("State", FOLDER + "from_template")
	dialog.popup_centered()
	DirAccess.make_dir_recursive_absolute(FOLDER)
	await process_frames(2)
	dialog.get_ok_button().pressed.emit()
	await process_frames(2)
	var made: Script = load(FOLDER + "from_template.gd")
	check_equal(made.get_instance_base_type(), &"State")
	check(made.get_script_method_list().any(func(method): return method.name == "_physics_update"))


func _shown() -> Array:
	var rows := EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	var own := ClassDB.class_get_property_list(EditorInterface.get_inspector().get_edited_object().get_class(), true)
	var names := rows.map(func(row): return row.get_edited_property())
	return own.map(func(property): return property.name).filter(func(it): return it in names and it != "rust_type")


func test_the_inspector_shows_only_what_applies() -> void:
	await open(build({"A": {}, "A/ToB": {}, "B": {}, "B/Inner": {}}))
	await select(machine.get_node("A"))
	check_equal(_shown(), ["state_kind", "deferred_events"])
	await select(machine.get_node("B"))
	check_equal(_shown(), ["state_kind", "initial_state", "deferred_events"])
	machine.get_node("B").state_kind = State.KIND_PARALLEL
	await until(func(): return not "initial_state" in _shown(), "a parallel state has no initial state")
	await select(machine.get_node("A/ToB"))
	check(not "reenter" in _shown())
	machine.get_node("A/ToB").target = machine.get_node("B")
	await until(func(): return "reenter" in _shown(), "reenter comes with a target")


func test_animations_are_offered_once_there_is_an_animator() -> void:
	await open(build({"A": {}}))
	var player := AnimationPlayer.new()
	var library := AnimationLibrary.new()
	for named in ["run", "swing"]:
		library.add_animation(named, Animation.new())
	player.add_animation_library("", library)
	root.add_child(player)
	player.owner = root
	machine.state_animator = player
	var state: State = machine.get_node("A")
	await select(state)
	check_equal(_shown(), ["state_kind", "state_animation", "state_animator", "deferred_events"])
	var info = state.get_property_list().filter(func(it): return it.name == "state_animation").front()
	check_equal([info.hint, info.hint_string], [PROPERTY_HINT_ENUM_SUGGESTION, "run,swing"])
	state.state_animation = "swing"
	await until(func(): return "finish_with_animation" in _shown(), "finishing comes with an animation")
	await close()


func test_events_and_rust_types_are_drop_downs() -> void:
	var sender := script('func _enter():\n\tsend_event("land")')
	await open(build({"A": {"script": sender}, "A/ToA": {"target": "A", "event": "hit"}}))
	var hint := func(path, property):
		var info = machine.get_node(path).get_property_list().filter(func(it): return it.name == property).front()
		return [info.hint, info.hint_string]
	check_equal(hint.call("A/ToA", "event"), [PROPERTY_HINT_ENUM_SUGGESTION, "done,failed,hit,land"])
	check_equal(hint.call("A", "rust_type")[0], PROPERTY_HINT_ENUM_SUGGESTION)
	await close()
