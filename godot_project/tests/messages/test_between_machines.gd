extends "res://tests/kit/chart_case.gd"
## Events from one machine to others.


func test_send_event_to_takes_a_machine_or_its_agent():
	run("A")
	var other := _listener("other")
	check(machine.send_event_to(other, "hello", 1))
	check(machine.send_event_to(other.get_parent(), "hello", 2))
	check(not machine.send_event_to(other, "odd"))
	check_journal("other:1 other:2")


func test_the_sender_is_known_while_its_event_is_processed():
	run("A")
	var other := begin(make("Ear", FullProbe))
	var senders := []
	on("Ear", "event", func(): senders.append(other.event_sender), other)
	other.add_to_group("ears")
	machine.send_event_to(other, "direct")
	other.send_event("plain")
	machine.send_event_to_group("ears", "all")
	machine.send_event_to_group("ears", "late", null, 1.0)
	machine.advance(1.0)
	check_equal(senders, [agent, null, agent, agent])
	check(other.event_sender == null)


func test_a_receiver_with_no_machine_is_an_error():
	run("A")
	var rock := Node.new()
	rock.name = "Rock"
	add_child(rock)
	expect_machine_error(["Rock"])
	check(not machine.send_event_to(rock, "hello"))
	check(not machine.send_event_to(null, "hello"), "a receiver that is gone is no mistake")


func test_a_group_reaches_machines_and_agents_once_each_in_tree_order():
	run("A")
	_listener("machine").add_to_group("guards")
	_listener("outsider")
	_listener("agent").get_parent().add_to_group("guards")
	var both := _listener("both")
	both.add_to_group("guards")
	both.get_parent().add_to_group("guards")
	add_to_group("guards")
	machine.send_event_to_group("guards", "hello", 1)
	machine.send_event_to_group("nobody", "hello", 2)
	check_journal("machine:1 agent:1 both:1")


func test_a_delayed_message_is_on_the_senders_clock_and_finds_the_group_as_it_is_then():
	run("A")
	var early := _listener("early")
	early.add_to_group("guards")
	machine.send_event_to_group("guards", "hello", 1, 1.0)
	early.advance(5.0)
	early.get_parent().free()
	_listener("late").add_to_group("guards")
	machine.advance(0.99)
	check_journal("")
	machine.advance(0.01)
	check_journal("late:1")


func test_a_delayed_message_can_be_cancelled_and_is_saved_with_its_sender():
	run("A")
	_listener("guard").add_to_group("guards")
	var id := machine.send_event_to_group("guards", "hello", 1, 1.0)
	var saved := machine.save_state()
	machine.cancel_event(id)
	machine.advance(2.0)
	check_journal("")
	machine.load_state(saved)
	machine.advance(1.0)
	check_journal("guard:1")


func test_a_delayed_message_ends_with_its_sender():
	run("A", null)
	_listener("guard").add_to_group("guards")
	machine.send_event_to_group("guards", "hello", 1, 2 * TICK)
	agent.free()
	await physics_frames(4)
	check_journal("")


func test_a_sender_freed_while_its_message_waits_reads_as_null():
	run("A", null)
	var pooled := begin(make("Ear", FullProbe))
	on("Ear", "event", func(): note([pooled.event_sender == null, state("Ear", pooled).event_data]), pooled)
	remove_child(pooled.get_parent())
	machine.send_event_to(pooled, "hello", 1)
	agent.free()
	add_child(pooled.get_parent())
	check_journal("[true, 1]")


func test_data_freed_while_it_waits_is_harmless():
	run("A", FullProbe)
	var parcel := Node.new()
	machine.send_event_after(1.0, "late", parcel)
	parcel.free()
	machine.advance(1.0)
	check_equal(state("A").events.size(), 1)
	check(not is_instance_valid(state("A").events[0][1]))


func test_a_receiver_may_free_later_receivers_and_the_sender():
	run("A", null)
	var guards := ["first", "second", "third"].map(_listener)
	for guard in guards:
		guard.add_to_group("guards")
	var transition: StateTransition = state("Ear", guards[0]).get_child(0)
	transition.taken.connect(func(_data): guards[1].get_parent().free())
	transition.taken.connect(func(_data): agent.free())
	machine.send_event_to_group("guards", "hello", 1, TICK)
	await physics_frames(3)
	check_journal("first:1 third:1")


func test_machines_can_answer_each_other():
	build("Quiet Asking Answered")
	route("Asking", "Answered", "pong")
	begin()
	var other := begin(make("Ear", FullProbe))
	on("Asking", "enter", func(): note(machine.send_event_to(other, "ping")))
	on("Ear", "event", func(): return other.send_event_to(other.event_sender, "pong"), other)
	machine.change_state("Asking")
	check_journal("-Quiet +Asking true -Asking +Answered")


func test_a_relay_through_thousands_ends_before_the_call_returns():
	var runners := range(3000).map(func(_i): return begin(make("Wait Run")))
	for i in runners.size() - 1:
		on("Run", "enter", runners[i + 1].change_state.bind("Run"), runners[i])
	runners[0].change_state("Run")
	check_equal(journal.count("+Run"), 3000)


func test_a_relay_survives_receivers_that_are_freed_while_their_turn_waits():
	var runners := range(300).map(func(_i): return begin(make("Wait Run")))
	for i in runners.size() - 1:
		on("Run", "enter", _pass_on.bind(runners[i + 1], begin(make("Wait Run", null))), runners[i])
	runners[0].change_state("Run")
	check_equal(journal.count("+Run"), 300)


func test_a_relay_through_a_blackboard_does_not_overflow_either():
	var runners := []
	for i in 2000:
		build("Wait Run")
		machine.initial_values = {go = false}
		route("Wait", "Run", "", {guard = "go"})
		runners.append(begin())
	for i in runners.size() - 1:
		on("Run", "enter", runners[i + 1].blackboard.set_value.bind("go", true), runners[i])
	runners[0].blackboard.set_value("go", true)
	check_equal(journal.count("+Run"), 2000)


func _pass_on(next: StateMachine, doomed: StateMachine):
	doomed.change_state("Run")
	doomed.get_parent().free()
	next.change_state("Run")


func _listener(text) -> StateMachine:
	var made := make("Ear", null)
	route("Ear", "", "hello", {}, made).taken.connect(func(data): note("%s:%s" % [text, data]))
	add_child(made.get_parent())
	return made
