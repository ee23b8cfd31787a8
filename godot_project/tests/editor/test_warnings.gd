@tool
extends "editor_case.gd"
## The warnings are read from the scene dock itself.

const PAIR := {"A": {}, "A/ToB": {"target": "B", "event": "go"}, "B": {}}


## Each node that the dock marks, by its path from the machine, with the mark's tooltip.
func _marks() -> Dictionary:
	var marks := {}
	var dock := EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	var editor: Node = dock.find_children("*", "SceneTreeEditor", true, false).filter(_is_in_main_window)[0]
	var items := [editor.find_children("*", "Tree", false, false)[0].get_root()]
	for item: TreeItem in items:
		items.append_array(item.get_children())
		for index in item.get_button_count(0):
			var tooltip := item.get_button_tooltip_text(0, index)
			if "warning" in tooltip:
				var path := machine.get_path_to(get_node(item.get_metadata(0)))
				marks[str(path)] = RegEx.create_from_string("\\s+").sub(tooltip, " ", true)
	return marks


func _is_in_main_window(node: Node) -> bool:
	return node.get_window() == get_window()


## Waits for the dock to mark exactly these nodes, each with a warning that holds its text.
func _expect_marks(expected: Dictionary) -> void:
	var is_so := func() -> bool:
		var marks := _marks()
		return (
			marks.size() == expected.size() and expected.keys().all(func(at): return expected[at] in marks.get(at, ""))
		)
	if not await until(is_so, "the dock shows %s" % expected):
		check_equal(_marks(), expected)


func _expect_none(parts: Dictionary) -> void:
	await open(build(parts))
	for node in [machine] + machine.find_children("*"):
		check_equal(StateMachineTools.get_warnings(node), PackedStringArray(), str(parts))


func _add(parent: Node, node: Node, node_name: String) -> void:
	node.name = node_name
	parent.add_child(node)
	node.owner = root


func test_no_states_until_one_is_added() -> void:
	await open(build({}))
	await _expect_marks({".": "no states"})
	_add(machine, State.new(), "A")
	await _expect_marks({})


func test_a_wrong_parent() -> void:
	await open(build({"A": {}}))
	_add(root, State.new(), "Lost")
	_add(root, StateTransition.new(), "Stray")
	await _expect_marks({"../Lost": "outside a machine", "../Stray": "outside a machine"})


func test_a_target_that_is_removed_or_never_set() -> void:
	await open(build(PAIR))
	var target := machine.get_node("B")
	machine.remove_child(target)
	await _expect_marks({"A/ToB": '"B" is missing'})
	machine.get_node("A/ToB").target = null
	target.free()
	await _expect_marks({"A/ToB": "no target"})


func test_a_bad_guard_names_the_likely_name() -> void:
	await open(build(PAIR.merged({"..": {"script": script("var health := 3", "Node2D")}})))
	var transition := machine.get_node("A/ToB")
	transition.guard = "helth > 0"
	await _expect_marks({"A/ToB": 'Did you mean "health"?'})
	transition.guard = "health >"
	await _expect_marks({"A/ToB": "Bad expression"})
	transition.guard = "health > 0"
	await _expect_marks({})


func test_an_animation_needs_an_animator_that_has_it() -> void:
	await open(build(PAIR))
	machine.get_node("A").state_animation = "rnu"
	await _expect_marks({"A": "no state_animator"})
	var player := AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("run", Animation.new())
	_add(root, player, "Player")
	machine.state_animator = player
	await _expect_marks({"A": 'Did you mean "run"?'})
	machine.get_node("A").state_animation = "run"
	await _expect_marks({})


func test_a_bad_expression_for_a_number() -> void:
	await open(build(PAIR))
	machine.get_node("A/ToB").weight_expression = "2 *"
	await _expect_marks({"A/ToB": "Bad expression"})


func test_an_unreachable_state_until_a_script_asks_for_it() -> void:
	await open(build({"A": {}, "Attic": {}}))
	await _expect_marks({"Attic": "unreachable"})
	var code := script('func _enter():\n\tchange_state("Attic")')
	load("res://addons/state_machine/editor/edits.gd").set_property("Attach", machine.get_node("A"), &"script", code)
	await _expect_marks({})


func test_a_misspelt_state_in_a_script() -> void:
	await open(
		build(PAIR.merged({"Sprint": {}, "B": {"script": script('func _enter():\n\tchange_state("Sprnit")')}}, true))
	)
	await _expect_marks(
		{"B": 'Line 3 of its script calls change_state, but there is no state "Sprnit"', "Sprint": "unreach"}
	)


func test_a_hidden_transition_until_the_first_has_a_guard() -> void:
	await open(build(PAIR.merged({"A/ToC": {"target": "C", "event": "go.fast"}, "C": {}})))
	await _expect_marks({"A/ToC": 'hidden by an earlier one to "B"'})
	check_equal(machine.validate().size(), 1)
	machine.get_node("A/ToB").guard = "time_in_state > 1"
	await _expect_marks({})


func test_an_automatic_cycle_until_it_has_a_delay() -> void:
	await open(build({"A": {}, "A/ToB": {"target": "B"}, "B": {}, "B/ToA": {"target": "A"}}))
	await _expect_marks({"A/ToB": "A -> B -> A"})
	check_equal(machine.validate().size(), 1)
	machine.get_node("B/ToA").delay = 0.5
	await _expect_marks({})


func test_a_script_that_would_run_while_inactive() -> void:
	var scripts := ["_process", "_physics_process"].map(func(method): return script("func %s(_d):\n\tpass" % method))
	await open(build(PAIR.merged({"A": {"script": scripts[0]}, "B": {"script": scripts[1]}}, true)))
	await _expect_marks({"A": "Rename it to _update", "B": "Rename it to _physics_update"})


func test_what_code_may_put_right_is_not_marked() -> void:
	var agents := {
		'func hurt():\n\t$Machine.change_state("Cellar")': {"A": {}, "Cellar": {}},
		"func go(where):\n\t$Machine.change_state(where)": {"A": {}, "Loft": {}},
		'func _ready():\n\t$Machine.add_transition("A", "Porch", "go")': {"A": {}, "Porch": {}},
		'func _ready():\n\t$Machine.blackboard.set_value("mana", 1)':
		{"A": {}, "ToA": {"target": "A", "guard": "mana"}},
		"func _ready():\n\t$Machine/ToNone.taken.connect(hide)": {"A": {}, "ToNone": {"event": "go"}},
		"func is_tired():\n\treturn true": {"A": {}, "ToA": {"target": "A", "guard": "is_tired() and visible"}},
	}
	for code in agents:
		await _expect_none(agents[code].merged({"..": {"script": script(code, "Node2D")}}))
	var gate := script("func _can_enter():\n\treturn false")
	await _expect_none(PAIR.merged({"B": {"script": gate}, "A/ToC": {"target": "C", "event": "go"}, "C": {}}, true))


func test_a_state_asked_for_by_another_scene_or_by_a_signal_is_reachable() -> void:
	script('func spring(victim):\n\tvictim.machine.change_state("Trapped")', "Node")
	EditorInterface.get_resource_filesystem().scan()
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await _expect_none({"A": {}, "Trapped": {}})
	await open(build({"A": {}, "Hidden": {}}))
	check_equal(StateMachineTools.get_warnings(machine.get_node("Hidden")).size(), 1)
	# Not written out, since this file is one of the project's scripts too.
	root.hidden.connect(Callable(machine, "change" + "_state").bind("Hidden"), CONNECT_PERSIST)
	await process_frames(1)
	check_equal(StateMachineTools.get_warnings(machine.get_node("Hidden")), PackedStringArray())
	await close()


func test_the_samples_have_no_warnings() -> void:
	var scenes := ["platformer/script_player", "platformer/rust_player", "gallery/weapons/gun_machine"]
	scenes.append_array(["gallery/duel/hero", "gallery/duel/boss"])
	for sample in ["crossroads", "weapons", "dog", "mahjong", "camp", "duel"]:
		scenes.append("gallery/%s/%s" % [sample, sample])
	for scene in scenes:
		await open("res://%s.tscn" % scene)
		for node in [root] + root.find_children("*", "", true, false):
			check_equal(StateMachineTools.get_warnings(node), PackedStringArray(), "%s in %s" % [node.name, scene])
	await close()
