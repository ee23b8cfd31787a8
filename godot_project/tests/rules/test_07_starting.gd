extends "res://tests/kit/chart_case.gd"
## Rule 7: the machine starts when its agent is ready.


func test_it_starts_after_the_agents_ready_and_before_add_child_returns():
	_build_under(ReadyAgent.new(), "A B")
	agent.when_ready = func(): note(["ready", machine.is_running()])
	add_child(agent)
	check_journal('["ready", false] +A')
	check(machine.is_running())


func test_it_starts_when_it_is_ready_if_the_agent_is_already():
	build("A B")
	agent.remove_child(machine)
	add_child(agent)
	agent.add_child(machine)
	check_journal("+A")


func test_it_waits_for_an_agent_further_up():
	build("A B")
	var top := ReadyAgent.new()
	top.when_ready = note.bind("ready")
	top.add_child(agent)
	machine.agent = top
	add_child(top)
	check_journal("ready +A")


func test_it_waits_for_an_agent_that_is_a_later_sibling():
	build("A B")
	var sibling := ReadyAgent.new()
	sibling.when_ready = note.bind("ready")
	agent.add_child(sibling)
	machine.agent = sibling
	add_child(agent)
	check_journal("ready +A")


func test_an_agent_that_is_an_earlier_sibling_is_ready_already():
	build("A B")
	var sibling := Node.new()
	agent.add_child(sibling)
	agent.move_child(sibling, 0)
	machine.agent = sibling
	add_child(agent)
	check_journal("+A")


func test_early_requests_are_kept_in_order():
	_build_under(ReadyAgent.new(), "A B C D")
	route("B", "C", "go")
	on("D", "enter", func(): note(state("D").event_data))
	check(machine.change_state("B"))
	check(machine.send_event("go"))
	agent.when_ready = machine.change_state.bind("D", "late")
	check_journal("")
	add_child(agent)
	check_journal("+A -A +B -B +C -C +D late")


func test_an_early_delayed_event_is_kept():
	build("A B")
	route("A", "B", "go")
	machine.send_event_after(0.5, "go")
	begin()
	machine.advance(0.5)
	check_journal("-A +B")


func test_setup_runs_once_on_every_state_before_any_entry():
	build("A(A1 A2) B", FullProbe)
	show_hooks(["setup"])
	on("B", "setup", func(): note([state("B").agent == agent, state("B").machine == machine]))
	add_child(agent)
	check_journal("A.setup A1.setup A2.setup B.setup [true, true] +A +A1")


func test_with_autostart_off_requests_are_refused():
	build("A B")
	route("A", "B", "go")
	machine.autostart = false
	add_child(agent)
	_check_refused()
	machine.start()
	check_journal("+A")


func test_after_stop_requests_are_refused():
	build("A B")
	route("A", "B", "go")
	begin()
	machine.stop()
	journal.clear()
	_check_refused()
	machine.start()
	check_journal("+A")


func test_start_from_the_agents_ready_enters_once():
	_build_under(ReadyAgent.new(), "A B")
	agent.when_ready = in_turn([machine.start, machine.change_state.bind("B")])
	add_child(agent)
	check_journal("+A -A +B")


func test_stop_from_the_agents_ready_keeps_it_from_starting():
	_build_under(ReadyAgent.new(), "A B")
	agent.when_ready = machine.stop
	add_child(agent)
	check_journal("")
	check(not machine.is_running())


func _check_refused():
	check(not machine.is_running())
	check(not machine.change_state("B"))
	check(not machine.send_event("go"))
	check(not machine.push_state("B"))
	machine.advance(1.0)
	check_journal("")


func _build_under(parent, outline):
	build(outline)
	machine.reparent(parent)
	agent = parent


class ReadyAgent:
	extends Node

	var when_ready: Callable

	func _ready():
		when_ready.call()
