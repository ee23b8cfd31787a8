extends "res://tests/kit/chart_case.gd"
## Mistakes that Godot lets pass in silence, and requests that come to nothing.

const SCENE := """[gd_scene format=3]
[node name="Agent" type="Node"]
[node name="Machine" type="StateMachine" parent="." node_paths=PackedStringArray("agent", "initial_state")]
agent = NodePath("%s")
initial_state = NodePath("%s")
[node name="A" type="State" parent="Machine" node_paths=PackedStringArray("initial_state")]
initial_state = NodePath("%s")
[node name="A1" type="State" parent="Machine/A"]
[node name="Go" type="StateTransition" parent="Machine/A" node_paths=PackedStringArray("target")]
target = NodePath("%s")
event = &"go"
[node name="B" type="State" parent="Machine"]
"""

var _folder := DirAccess.create_temp("scenes")


func test_a_target_path_that_leads_nowhere_is_an_error():
	_load(SCENE % ["..", "A", "A1", "../../Gone"])
	check_equal(Array(machine.validate()).filter(func(line): return "../../Gone" in line).size(), 1)
	expect_error(["Machine/A/Go", "target", "../../Gone"])
	begin()
	check(not machine.send_event("go"))
	check_leaves("A1")


func test_other_paths_that_lead_nowhere_are_errors_and_the_defaults_are_used():
	_load(SCENE % ["../Nobody", "Nowhere", "Nothing", "../../B"])
	expect_error(["Machine:", "agent", "../Nobody"])
	expect_error(["Machine:", "initial_state", "Nowhere"])
	expect_error(["Machine/A:", "initial_state", "Nothing"])
	begin()
	check_leaves("A1")
	check_equal(machine.agent, agent)


func test_a_broken_path_is_found_through_an_inherited_scene():
	var base := _write(SCENE % ["..", "A", "A1", "../../Gone"], "base")
	var heir := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n' % base
	_load(heir + '[node name="Agent" instance=ExtResource("1")]\n')
	expect_error("../../Gone")
	begin()


func test_empty_and_cleared_paths_are_no_mistake():
	_load(SCENE % ["", "", "A1", "../../B"])
	state("A").get_node("Go").target = null
	begin()
	check(machine.send_event("go"))
	check_leaves("A1")
	add_child(agent.duplicate())


func test_a_start_outside_the_tree_waits_for_it_and_says_so():
	build("A")
	machine.autostart = false
	machine.start()
	check("in the tree" in machine.explain_event("go"))
	add_child(agent)
	check_journal("+A")
	remove_child(agent)
	machine.start()
	check_journal("")
	add_child(agent)
	check_journal("-A +A")


func test_a_start_with_an_agent_outside_the_tree_waits_for_it_and_says_so():
	build("A")
	machine.autostart = false
	machine.agent = keep(Node.new())
	begin().start()
	check("its agent" in machine.explain_event("go"))
	add_child(machine.agent)
	check_journal("+A")


func test_a_hook_with_the_wrong_parameters_is_one_error_with_the_right_ones():
	build("A B", null)
	state("B").set_script(_script("extends Node\nfunc _enter(data): pass\nfunc _physics_update(): pass"))
	begin()
	expect_error(["Machine/B", "func _enter() -> void"])
	expect_error(["Machine/B", "func _physics_update(delta: float) -> void"])
	machine.change_state("B")
	machine.restart_state("B")
	ticks(3)


func test_hooks_that_a_reload_adds_are_called():
	var source := "extends State\nvar journal\nfunc _enter(): pass\n"
	var script := _script(source)
	build("A B", script)
	state("A").journal = journal
	state("B").journal = []
	begin()
	await physics_frames(2)
	for hook in ["_physics_update(_delta)", "_update(_delta)", "_handle_input(_event)", "_exit()"]:
		source += 'func %s: journal.append("%s")\n' % [hook, hook.get_slice("(", 0)]
	script.source_code = source
	script.reload(true)
	await physics_frames(2 if OS.is_debug_build() else 300)
	await physics_frames(1)
	get_viewport().push_input(InputEventKey.new())
	machine.change_state("B")
	for hook in ["_physics_update", "_update", "_handle_input", "_exit"]:
		check(hook in journal, hook)


func test_pushing_an_active_state_is_false():
	run("A B")
	check(machine.push_state("B"))
	check(not machine.push_state("B"))
	check(machine.pop_state())
	check_leaves("A")


func test_a_queued_change_that_is_vetoed_is_in_the_trace():
	run("A B C", FullProbe)
	on("C", "can_enter", func(): return false)
	on("B", "enter", func(): note(machine.change_state("C")))
	machine.change_state("B")
	check_journal("-A +B true")
	var last: Dictionary = machine.get_trace().back()
	check_equal([last.kind, last.from, last.to], [&"refused", &"B", &"C"])


func test_a_copy_never_takes_a_transition_whose_callable_it_has_lost():
	build("A B", null)
	route("A", "B", "", {guard_callable = func(): return false})
	for each in agent.find_children("*", "", true, false):
		each.owner = agent
	var packed := PackedScene.new()
	packed.pack(agent)
	for copy in [agent.duplicate(), packed.instantiate()]:
		machine = copy.get_node("Machine")
		check("guard_callable" in " ".join(machine.validate()))
		expect_error(["Machine/A/", "Set guard_callable"])
		add_child(copy)
		ticks(2)
		check_leaves("A")
		state("A").get_child(0).guard_callable = func(): return true
		ticks(1)
		check_leaves("B")


func _script(source) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script


func _write(text, file) -> String:
	var path := _folder.get_current_dir().path_join(file + ".tscn")
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func _load(text):
	agent = keep(load(_write(text, "scene")).instantiate())
	machine = agent.get_node("Machine")
