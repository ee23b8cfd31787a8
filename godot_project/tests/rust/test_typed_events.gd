extends "res://tests/rust/knight_case.gd"
## A game's own enum as events, typed keys, and data that is never changed or dropped in silence.


func test_each_shape_of_event_reaches_a_rust_state() -> void:
	run_guard()
	agent.send_each_event()
	check_journal('hit:3:-1 Taunt("ha") Swap(1,true) aim:%s aim: Charge' % agent.name)
	check_equal([agent.health(), machine.blackboard.get_value("health")], [7, 7])


func test_scripts_see_names_and_plain_data() -> void:
	build_with(Knight.new(), "A", FullProbe)
	begin()
	agent.send_each_event()
	var expected := [
		["hit", {damage = 3, from = Vector2.LEFT}],
		["taunt", "ha"],
		["swap", [1, true]],
		["aim", {at = agent}],
		["aim", {at = null}],
		["order.charge", null],
	]
	check_equal(state("A").events, expected)


func test_scripts_send_them_by_name() -> void:
	run_guard()
	machine.send_event("hit", {"damage": 2.0, "from": Vector2.ONE})
	machine.send_event("hit.fire", [5, Vector2.ZERO])
	machine.send_event("aim", machine)
	machine.send_event("order.charge", "ignored")
	check(not machine.send_event("order"))
	check_journal("hit:2:1 hit:5:0 aim:Machine Charge")


func test_data_that_does_not_fit_is_an_error() -> void:
	run_guard()
	for data: Variant in [null, 3, {damage = 2.5, from = Vector2.ONE}, {from = Vector2.ONE}, []]:
		expect_machine_error(["Guard", '"hit"', "Fight", 'no i32 for the field "damage"'])
		check(not machine.send_event("hit", data))
	check_journal("")


func test_a_guard_reads_their_fields_and_a_save_keeps_them() -> void:
	run_guard()
	agent.hit_later()
	var saved: Dictionary = str_to_var(var_to_str(machine.save_state()))
	run_guard()
	route("Guard", "Rest", "hit", {guard = "event_data.damage > 3"})
	machine.load_state(saved)
	machine.advance(1.0)
	check_journal("hit:4:1 +Rest")


func test_a_number_is_never_cut_to_fit() -> void:
	run_guard()
	var readings := {
		2.9: "None,None,None,None",
		2.0: "Some(2),None,None,None",
		1: "Some(1),Some(true),None,None",
		1e30: "None,None,None,None",
		NAN: "None,None,None,None",
		Vector2(1.5, 0): "None,None,None,None",
		Vector2(4, 0): "None,None,Some(4),None",
		[1, 2.5]: "None,None,None,None",
		[1, 2.0]: "None,None,None,Some(2)",
	}
	for data: Variant in readings:
		machine.send_event("read", data)
		check_journal(readings[data], str(data))
	machine.blackboard.set_value("health", 2.9)
	check_equal(agent.health(), null)


func test_a_restart_carries_data_and_an_outcome_says_that_it_cannot() -> void:
	run_guard().add_transition("Guard", "Rest", "failed")
	machine.send_event("again")
	expect_machine_error(["Next::Failed", "blackboard"])
	machine.send_event("fail")
	check_journal("+Guard5 +Rest")
