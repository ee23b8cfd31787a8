extends "res://tests/kit/chart_case.gd"
## Hooks by their PascalCase names, on a script that extends Node, as one in C# must.

const EVERY_HOOK := """
var test
var allows := true
func _Setup(): test.note("setup")
func _Enter(): test.note("enter")
func _Exit(): test.note("exit")
func _Update(delta): test.note("update")
func _PhysicsUpdate(delta): test.note("physics %s" % delta)
func _HandleInput(event): test.note("input " + event.action)
func _HandleEvent(event, data):
	test.note("event %s %s" % [event, data])
	return event == "mine"
func _CanEnter(): return allows
func _CanExit(): return allows
func _Save(): return 7
func _Load(saved): test.note("load %s" % saved)
func _Resume(): test.note("resume")
"""


func test_every_hook_is_found():
	var scripted := _run_with(EVERY_HOOK)
	machine.auto_advance = false
	check_journal("setup enter")
	machine.advance(0.5)
	check_journal("physics 0.5")
	check(machine.send_event("mine", 1))
	check(not machine.send_event("other", 2))
	check_journal("event mine 1 event other 2")
	var press := InputEventAction.new()
	press.action = "jump"
	get_viewport().push_input(press)
	check_journal("input jump")
	machine.load_state(machine.save_state())
	check_journal("load 7 resume")
	await process_frames(2)
	check("update" in journal)
	journal.clear()

	for target in ["B", "A"]:
		scripted.allows = false
		check(not machine.change_state(target))
		scripted.allows = true
		check(machine.change_state(target))
	check_journal("exit enter")


func test_a_script_may_mix_the_two_and_snake_case_comes_first():
	_run_with(
		'var test\nfunc _enter(): test.note("snake")\nfunc _Enter(): test.note("no")\nfunc _Exit(): test.note("pascal")'
	)
	machine.change_state("B")
	check_journal("snake pascal")


func test_only_the_hooks_that_are_listed_as_overridden_count():
	_run_with(EVERY_HOOK + 'func _GetOverriddenStateHooks(): return PackedStringArray(["_Enter", "_Other"])')
	await physics_frames(2)
	var before: int = StateMachineTools.get_tick_count(machine)
	await physics_frames(10)
	check_equal(StateMachineTools.get_tick_count(machine), before, "the machine sleeps")
	machine.change_state("B")
	check_journal("enter")


func test_wrong_parameters_are_reported_under_the_name_that_was_used():
	expect_error(["Machine/A", "its _Enter was not called", "func _Enter() -> void"])
	_run_with('var test\nfunc _Enter(unwanted): test.note("enter")')
	check_journal("")


func _run_with(code: String) -> Node:
	var script := GDScript.new()
	script.source_code = "extends Node\n" + code
	script.reload()
	build("A B", null)
	var scripted: Node = machine.get_node("A")
	scripted.set_script(script)
	scripted.test = self
	add_child(agent)
	return scripted
