extends "res://tests/kit/chart_case.gd"
## The plain properties and queries of StateMachine and State.


func test_defaults():
	build("A B")
	check_equal([machine.autostart, machine.auto_advance, machine.time_scale], [true, true, 1.0])
	check_equal([machine.initial_values, machine.renamed_states, machine.chart_file], [{}, {}, ""])
	check_equal([machine.current_state, machine.previous_state, machine.is_running()], [&"", &"", false])
	check_equal([state("A").state_kind, state("A").last_result], [State.KIND_NORMAL, State.RESULT_NONE])
	check_equal(
		[state("A").deferred_events, state("A").rust_type, state("A").is_active()], [PackedStringArray(), "", false]
	)
	var transition: StateTransition = keep(StateTransition.new())
	check_equal([transition.target, transition.event, transition.guard], [null, &"", ""])
	check_equal([transition.delay, transition.reenter, transition.guard_callable], [0.0, false, Callable()])


func test_the_agent_is_the_parent_unless_set():
	run("A(B)")
	check(machine.agent == agent and state("B").agent == agent)
	var other := Node.new()
	add_child(other)
	machine.agent = other
	check(machine.agent == other and state("B").agent == other)


func test_a_freed_agent_reads_as_null():
	build("A B")
	var other := Node.new()
	add_child(other)
	machine.agent = other
	begin()
	other.free()
	check(not is_instance_valid(state("A").agent))
	check(machine.change_state("B"))


func test_a_state_reaches_its_machine_and_blackboard():
	run("A(B)")
	check(state("B").machine == machine)
	check(state("B").blackboard == machine.blackboard and machine.blackboard != null)


func test_initial_states_may_be_any_descendant():
	build("A B(B1 B2(X Y))")
	machine.initial_state = state("B")
	state("B").initial_state = state("Y")
	add_child(agent)
	check_journal("+B +B2 +Y")


func test_current_and_previous_are_leaves():
	run("A(A1) B(B1 B2)")
	check_equal([machine.current_state, machine.previous_state], [&"A1", &""])
	machine.change_state("B2")
	check_equal([machine.current_state, machine.previous_state], [&"B2", &"A1"])
	check_equal(typeof(machine.current_state), TYPE_STRING_NAME)


func test_current_is_the_first_leaf_when_parallel():
	run("P:parallel(L(L1 L2) R(R1 R2))")
	machine.change_state("R2")
	check_equal(machine.current_state, &"L1")
	check_leaves("L1 R2")
	check_equal(machine.get_active_leaves().get_typed_builtin(), TYPE_STRING_NAME)


func test_current_state_cannot_be_set():
	run("A B")
	allow_messages("current_state")
	machine.set("current_state", &"B")
	check_equal(machine.current_state, &"A")
	check_journal("")


func test_queries():
	run("A(A1 A2) B")
	check_equal(["A", "A1", "A2", "B"].map(machine.is_in_state), [true, true, false, false])
	check(machine.get_state("A2") == state("A2"))


func test_time_in_state_counts_from_each_states_own_entry():
	run("A(A1 A2) B")
	machine.advance(1.0)
	machine.change_state("A2")
	machine.time_scale = 2.0
	machine.advance(0.25)
	check_equal([state("A").time_in_state, state("A2").time_in_state], [1.5, 0.5])
	on("A", "exit", func(): note(state("A").time_in_state))
	journal.clear()
	machine.change_state("B")
	check_journal("-A2 -A 1.5 +B")


func test_event_data_is_there_for_every_hook_of_the_step_and_no_longer():
	build("A B(B1) C", FullProbe)
	route("B", "C", "go")
	begin()
	for pair in [["A", "exit"], ["B1", "enter"], ["C", "enter"], ["C", "physics"]]:
		on(pair[0], pair[1], func(): note(state(pair[0]).event_data))
	machine.change_state("B", 1)
	check_journal("-A 1 +B +B1 1")
	machine.send_event("go", 2)
	machine.advance(TICK)
	check_journal("-B1 -B +C 2 <null>")
	machine.restart_state("C", 3)
	machine.push_state("B", 4)
	check_journal("-C +C 3 -C +B +B1 4")


func test_data_arrives_as_the_same_object_and_is_let_go_on_exit():
	run("A B")
	var parcel := RefCounted.new()
	var weak: WeakRef = weakref(parcel)
	on("B", "enter", func(): note(state("B").event_data == weak.get_ref()))
	machine.change_state("B", parcel)
	parcel = null
	check_journal("-A +B true")
	machine.change_state("A")
	check(weak.get_ref() == null)


func test_send_event_says_whether_it_was_handled():
	build("A B")
	route("A", "B", "go")
	begin()
	var unhandled := []
	machine.event_unhandled.connect(func(event, data): unhandled.append([event, data]))
	check(machine.send_event("go", 1))
	check(not machine.send_event("go", 2))
	check_equal(unhandled, [[&"go", 2]])


func test_get_machines_lists_those_that_are_alive():
	run("A")
	var other := begin(make("B"))
	check_equal(StateMachine.get_machines(), [machine, other])
	other.free()
	check_equal(StateMachine.get_machines(), [machine])


func test_other_kinds_of_node_are_left_alone():
	build("A(A1) B")
	var timer := Timer.new()
	for pair in [[machine, timer], [state("A"), Sprite2D.new()], [state("B"), Node.new()]]:
		pair[0].add_child(pair[1])
		pair[0].move_child(pair[1], 0)
	add_child(agent)
	timer.start(60.0)
	machine.change_state("B")
	check_journal("+A +A1 -A1 -A +B")
	check_equal(machine.validate(), PackedStringArray())
	check(not timer.is_stopped())


func test_a_duplicate_has_a_life_of_its_own():
	build("A B", null)
	route("A", "B", "go")
	machine.initial_values = {bag = []}
	begin()
	var twin: StateMachine = begin(agent.duplicate().get_node("Machine"))
	twin.send_event("go")
	twin.blackboard.get_value("bag").append(1)
	check_equal([machine.current_state, twin.current_state], [&"A", &"B"])
	check_equal(machine.blackboard.get_value("bag"), [])


func test_packing_a_running_machine_stores_no_running_state():
	build("A B", null)
	for node in [machine, state("A"), state("B")]:
		node.owner = agent
	begin()
	machine.change_state("B")
	var scene := PackedScene.new()
	check_equal(scene.pack(agent), OK)
	var twin: StateMachine = begin(scene.instantiate().get_node("Machine"))
	check_leaves("A", twin)
	check(twin.blackboard != machine.blackboard and twin.agent == twin.get_parent())


func test_a_script_set_while_running_is_used_from_the_next_start():
	run("A B", null)
	state("B").set_script(Probe)
	state("B").journal = journal
	machine.start()
	machine.change_state("B")
	check_journal("+B")
