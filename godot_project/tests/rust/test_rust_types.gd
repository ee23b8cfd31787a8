extends "res://tests/rust/knight_case.gd"
## A Rust type means its own state, whatever the names are.


func test_a_transition_leads_to_the_state_of_its_type() -> void:
	Knight.attach_namesakes(build_knight())
	begin()
	var leaves := []
	for event: String in ["two", "land", "guard"]:
		machine.send_event(event)
		leaves.append(String(machine.current_state))
	check_equal(leaves, ["Wait<2>", "ground.Idle", "Block"])
	check_journal("+Wait2 +ground +Block")


func test_a_namesake_without_the_type_is_no_target() -> void:
	Knight.attach_stub(build_knight())
	expect_error(["can't start", 'from "Swing"', "no state has the Rust type", "knight_states::Swing"])
	check(not begin().is_running())
	begin(build_knight("Guard Swing", {Guard = "Guard"}))
	expect_machine_error(["no state has the Rust type", "Swing"])
	machine.send_event("swing")
	check_leaves("Guard")


func test_a_state_node_can_be_the_target() -> void:
	Knight.attach_stub(build_knight("Slash", {Slash = "Swing"}))
	begin().send_event("swing")
	check_leaves("Slash")


func test_the_nearest_state_of_a_type_is_meant_and_a_tie_is_an_error() -> void:
	begin(build_knight("Left(A B) Right(C D)", {A = "Guard", B = "Swing", C = "Guard", D = "Swing"}))
	machine.change_state("C")
	check(agent.is_guarding())
	machine.send_event("swing")
	check_leaves("D")
	check(not agent.is_guarding())
	expect_machine_error(["ambiguous", "Left/B, Right/D"])
	check(not Knight.change_to_swing(machine))


func test_a_type_is_found_in_a_chart_that_a_hook_has_just_edited() -> void:
	begin(build_knight("A B Swing"))
	var add_and_go := func() -> void:
		var added := new_state("Slash", null)
		added.rust_type = "Swing"
		machine.add_child(added)
		Knight.change_to_swing(machine)
	on("B", "enter", add_and_go)
	machine.change_state("B")
	check_leaves("Slash")


func test_a_rust_type_that_could_mean_two_lists_both() -> void:
	var choices := {Idle = ['"air.Idle"', '"ground.Idle"', "::ground::Idle"], Wait = ['"Wait<1>"', '"Wait<2>"']}
	for type: String in choices:
		expect_error(choices[type] + ["can't start"])
		check(not begin(build_knight("A", {A = type})).is_running())


func test_a_longer_rust_type_means_one() -> void:
	begin(build_knight("A B C", {A = "air.Idle", B = "ground::Idle", C = "Wait<2>"}))
	for state_name: String in ["B", "C", "A"]:
		machine.change_state(state_name)
	check_journal("+ground +Wait2 +air")
	check("air.Idle" in StateMachine.get_rust_types() and "Idle" in StateMachine.get_rust_types())


func test_one_type_for_two_classes_is_not_ambiguous() -> void:
	build_with(ClassDB.instantiate("Camera3D"), "A", null)
	state("A").rust_type = "Tower"
	check(begin().is_running())


func test_one_type_twice_with_arguments_that_a_new_chart_replaces() -> void:
	Knight.attach_thrusts(build_knight(), 1)
	begin().change_state("Strong")
	machine.change_state("Weak")
	Knight.attach_thrusts(machine, 2)
	machine.change_state("Strong")
	check_journal("Thrust:11 Thrust:2 Thrust:21")


func test_what_setup_did_is_kept_for_each_entry_or_refused() -> void:
	begin(build_knight("A", {A = "Packed"})).restart_state("A")
	machine.restart_state("A")
	check_journal("11 11")
	expect_error(["Forgetful", "setup", "Derive Clone"])
	begin(build_knight("A", {A = "Forgetful"}))


func test_a_states_value_its_name_and_its_node() -> void:
	build_knight("Guard", {Guard = "Guard"})
	check_equal(agent.count_block(), -1)
	begin().send_event("node")
	check_equal([agent.count_block(), agent.count_block()], [1, 2])
	expect_machine_error(["with_state()", "Guard", "self"])
	machine.send_event("own")
	check_journal("Guard +Guard +Guard None")
	begin(build_knight("A"))
	expect_machine_error(["no state has the Rust type", "Guard"])
	check(not agent.is_guarding())


func test_properties_have_typed_methods() -> void:
	build_knight("A B")
	var way := route("A", "")
	check_equal(Knight.use_properties(machine, state("B"), way), [0.5, state("B"), "health > 1", agent])
	check_equal(
		[machine.initial_state, machine.initial_values, way.event], [state("B"), {"health": 3}, &"order.charge"]
	)
	check_equal([state("B").state_animation, state("B").deferred_events], [&"swing", PackedStringArray(["hit"])])


func test_declared_ways_out_are_drawn_and_checked() -> void:
	run_guard()
	var arrows: Array = StateMachineTools.describe(machine).transitions
	check_equal(arrows.map(func(it: Dictionary) -> Array: return [it.source, it.targets[0]]), [[1, 3], [1, 2]])
	check_equal(machine.validate(), PackedStringArray())
	machine.send_event("swing")
	if Knight.is_debug_build():
		expect_machine_error(["Guard went to Thrust", "register_states!"])
	for visit in 2:
		machine.change_state("Guard")
		machine.send_event("thrust")
		check_leaves("Thrust")
	var problems := build_knight("Guard Rets Swing", {Guard = "Guard", Swing = "Swing"}).validate()
	check(problems.size() == 1 and 'Did you mean "Rets"?' in problems[0], str(problems))
