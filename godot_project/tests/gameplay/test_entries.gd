extends "res://tests/kit/chart_case.gd"
## What a state knows of its entry, how it ends, and what it waits for.

const NestedWaits := preload("res://tests/gameplay/nested_waits.gd")


func test_entry_data_and_the_reason_come_back_with_a_pop_and_a_load():
	run("A Jump Stun")
	on("Jump", "enter", func(): note([state("Jump").state_entry_data, state("Jump").state_entry_reason]))
	machine.change_state("Jump", 5)
	machine.send_event("other", 6)
	check_equal(state("Jump").state_entry_data, 5)
	machine.push_state("Stun", 7)
	check_equal(machine.get_pushed_states(), [&"Stun"])
	check_equal(state("Jump").state_entry_data, null)
	machine.load_state(machine.save_state())
	check_equal([state("Stun").state_entry_data, state("Stun").state_entry_reason], [7, State.STATE_ENTRY_LOADED])
	machine.pop_state()
	machine.load_state(machine.save_state(), true)
	check_journal("-A +Jump [5, 0] -Jump +Stun -Stun +Jump [5, 1] -Jump +Jump [5, 2]")


func test_an_object_as_entry_data_is_left_out_of_a_save_in_silence():
	run("A B")
	machine.change_state("B", self)
	check_equal(machine.load_state(machine.save_state()), OK)
	check_equal(state("B").state_entry_data, null)


func test_the_manuals_stun_is_pushed_over_and_popped_back():
	build("A Stunned Frozen")
	state("Stunned").set_script(preload("res://tests/docs/hierarchy/stunned.gd"))
	begin().push_state("Stunned", 0.5)
	machine.push_state("Frozen")
	machine.pop_state()
	machine.advance(0.5)
	check_leaves("A")


func test_the_manuals_brew_is_loaded_with_hooks():
	build("Cold Brewing Ready")
	state("Brewing").set_script(preload("res://tests/docs/saves/brewing.gd"))
	begin().change_state("Brewing", 3)
	machine.advance(2.0)
	machine.load_state(machine.save_state(), true)
	machine.advance(5.0)
	check_equal([machine.current_state, state("Ready").state_entry_data], [&"Ready", 3])


func test_a_final_child_names_the_outcome():
	for case in [["Won", "B"], ["Lost", "C"]]:
		build("P(A Won:final Lost:final) B C", FullProbe)
		route("P", "C", "done.Lost")
		route("P", "B", "done").taken.connect(func(_data): check_equal(machine.processed_event, &"done.Won"))
		begin().change_state(case[0])
		check_leaves(case[1])
		check_equal(state("P").events, [["done", null]])
		check_equal(machine.processed_event, &"")


func test_a_nested_machines_final_state_names_the_outcome():
	build("A B C")
	route("A", "B", "done.Won")
	route("A", "C", "done.Lost")
	var inner := make("X Won:final Lost:final")
	inner.reparent(state("A"))
	begin()
	inner.change_state("Lost")
	check_leaves("C")


func test_finish_state_on_is_for_one_visit():
	build("A B")
	route("A", "B", "done")
	begin()
	state("A").finish_state_on(agent.rang)
	machine.restart_state("A")
	agent.rang.emit()
	check_leaves("A")
	state("A").finish_state_on(agent.moved)
	agent.moved.emit(1, 2)
	check_leaves("B")
	check_equal(agent.moved.get_connections(), [])


func test_waiting_for_a_signal_gives_its_value_and_ends_with_the_state():
	run("A B")
	for each in [agent.rang, agent.struck, agent.moved]:
		_note_wait(each)
	agent.rang.emit()
	agent.struck.emit(3)
	agent.struck.emit(4)
	agent.moved.emit(1, 2)
	_note_wait(agent.rang)
	machine.restart_state("A")
	agent.rang.emit()
	check_journal("<null> 3 [1, 2] -A +A")
	check_equal(agent.rang.get_connections(), [])


func test_waiting_for_anything_else_is_an_error():
	run("A")
	expect_machine_error(["wait_in_state()", "seconds or a signal"])
	_note_wait("soon")
	expect_machine_error(["wait_in_state()", "no live object"])
	_note_wait(Signal(agent, "missing"))


func test_a_wait_inside_helpers_leaks_nothing_when_it_is_cut_short():
	build("A B")
	state("B").set_script(NestedWaits)
	begin()
	await process_frames(1)
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	for waited in 9:
		machine.change_state("B")
		machine.advance(waited)
		machine.change_state("A")
		check_equal(Performance.get_monitor(Performance.OBJECT_COUNT), objects, "after %d s" % waited)
	check_equal(state("B").completions, 3)


func test_a_script_may_declare_the_plain_names():
	var script := GDScript.new()
	script.source_code = "extends State\n"
	for word in ["animation", "animator", "cooldown", "weight", "priority", "entry_data", "entry_reason", "enabled"]:
		script.source_code += "var %s\nfunc get_%s(_other): pass\n" % [word, word]
	check_equal(script.reload(), OK)


func _note_wait(until):
	note(await state("A").wait_in_state(until))
