extends "res://tests/kit/chart_case.gd"


func test_a_script_on_the_machine_keeps_its_own_logic():
	build("Idle Move Attack")
	machine.set_script(preload("player_machine.gd"))
	begin()
	check_equal(machine.label_text, "Idle")
	machine.change_state("Move")
	var press := InputEventAction.new()
	press.action = "attack"
	press.pressed = true
	get_viewport().push_input(press)
	check_equal(machine.label_text, "Attack, after Move")
	check_equal(machine.get_pushed_states(), [&"Attack"])
	state("Attack").pop_state()
	check_journal("-Idle +Move -Move +Attack -Attack +Move")
	check_equal(state("Move").state_entry_reason, State.STATE_ENTRY_POPPED)
