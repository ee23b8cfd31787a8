extends "res://tests/kit/chart_case.gd"
## Rule 11: a hook may free things, fail or await, and the game goes on.

const HOOKS := ["setup", "enter", "exit", "update", "physics", "input", "event", "can_enter", "can_exit"]


func test_any_hook_may_queue_free_anything():
	for hook in HOOKS:
		for victim in ["Doomed", "Next", ".", ".."]:
			await _survives(hook, victim, func(node): node.queue_free())


## A debug build of Godot refuses to free an object that an extension is calling.
func test_any_hook_may_free_its_state():
	for hook in HOOKS:
		if OS.is_debug_build():
			expect_error("Object is locked")
			expect_error("Attempted to free a locked object")
		await _survives(hook, "Doomed", func(node): node.free())


func test_any_hook_may_free_its_machine():
	for hook in HOOKS.slice(1):
		await _survives(hook, ".", func(node): node.free())


func test_any_hook_may_free_its_agent():
	for hook in HOOKS.slice(1):
		await _survives(hook, "..", func(node): node.free())


func test_the_exit_of_a_deleted_state_may_free_its_machine_or_agent():
	for victim in [".", ".."]:
		run("Doomed(Inner) Next", FullProbe)
		var ids := machine.find_children("*", "", true, false).map(func(node): return node.get_instance_id())
		var node := machine.get_node(victim)
		once("Doomed", "exit", func(): node.free())
		journal.clear()
		state("Doomed").queue_free()
		await process_frames(3)
		check_journal("-Inner -Doomed")
		check(not ids.any(is_instance_id_valid), "all is freed with " + victim)


func test_a_hook_may_free_machines_that_have_not_ticked_yet():
	run("A", FullProbe)
	var doomed := begin(make("Doomed", FullProbe))
	begin(make("Last", FullProbe))
	await physics_frames(1)
	once("A", "physics", func(): doomed.get_parent().free())
	show_hooks(["physics"])
	await physics_frames(1)
	check_equal(journal.filter(func(entry): return entry != "-Doomed"), ["A.physics", "Last.physics"])


func test_a_script_error_ends_only_its_own_hook():
	build("A B")
	machine.add_child(new_state("Faulty", Faulty))
	route("Faulty", "B", "go")
	begin()
	watch()
	_expect_script_error("fail_in_enter")
	machine.change_state("Faulty")
	_expect_script_error("fail_in_update")
	machine.advance(TICK)
	_expect_script_error("fail_in_event")
	_expect_script_error("fail_in_exit")
	machine.send_event("go")
	check_journal("-A A>Faulty +B Faulty>B")


func test_a_hook_that_awaits_does_not_hold_up_the_machine():
	build("A B")
	machine.add_child(new_state("Patient", Patient))
	route("Patient", "B", "go")
	begin()
	watch()
	machine.change_state("Patient")
	machine.advance(TICK)
	machine.send_event("go")
	check_journal("-A A>Patient +B Patient>B")
	agent.rang.emit()
	check_equal(state("Patient").resumed, ["enter", "physics", "event", "exit"])


func _expect_script_error(part):
	if OS.is_debug_build():
		expect_error(part)


func _survives(hook, victim, destroy):
	var bystander := begin(make("A B", FullProbe))
	build("Start Doomed Next", FullProbe)
	machine.get_node("Doomed").reactions[hook] = {callable = destroy.bind(machine.get_node(victim)), once = true}
	var reactions: Dictionary = state("Doomed").reactions
	var steps := [
		func(): machine.change_state("Doomed"),
		func(): machine.send_event("ping"),
		func(): get_viewport().push_input(InputEventKey.new()),
		func(): await physics_frames(2),
		func(): await process_frames(2),
		func(): machine.change_state("Start"),
		func(): await process_frames(2),
	]
	begin()
	for step in steps:
		if is_instance_valid(machine) and (step != steps[0] or machine.has_node("Doomed")):
			await step.call()
	var what := "%s in %s" % [victim, hook]
	check(reactions.is_empty(), "the hook ran: " + what)
	if is_instance_valid(machine):
		check_equal(Outline.illegality(machine, true), "", what)
		check_leaves("Start")
	check(bystander.change_state("B"), what)
	for node in get_children():
		node.free()


class Faulty:
	extends State

	func _enter():
		agent.fail_in_enter()

	func _physics_update(_delta):
		agent.fail_in_update()

	func _handle_event(_event, _data):
		return agent.fail_in_event()

	func _exit():
		agent.fail_in_exit()


class Patient:
	extends State

	var resumed := []

	func _enter():
		await agent.rang
		resumed.append("enter")

	func _physics_update(_delta):
		await agent.rang
		resumed.append("physics")

	func _handle_event(_event, _data):
		await agent.rang
		resumed.append("event")

	func _exit():
		await agent.rang
		resumed.append("exit")
