extends "res://tests/kit/chart_case.gd"
## A machine with something in every part of a save, and the future that it must have.


func build_busy() -> StateMachine:
	var home := "Home(Back:deep Hall Cellar(Stairs Vault))"
	build(home + " Field:parallel(Legs(Walk Run) Arms(Rest Aim)) Hurt(Reel Lie)", FullProbe)
	machine.initial_values = {gold = 0}
	state("Hurt").deferred_events = ["order"]
	route("Reel", "Lie", "", {delay = 1.0})
	route("Hurt", "", "slow", {delay = 2.0}).taken.connect(func(data): note("slow=%s" % data))
	for event in ["order", "jump"]:
		route("Field", "", event).taken.connect(func(data): note("%s=%s" % [event, data]))
	route("", "", "late").taken.connect(func(data): note("late=%s" % data))
	return machine


func busy_save() -> Dictionary:
	begin(build_busy())
	for state_name in ["Vault", "Run", "Aim"]:
		machine.change_state(state_name)
	machine.push_state("Hurt")
	machine.send_event("order", "charge")
	machine.send_event("slow", "snail")
	machine.send_event_after(1.5, "late", "owl")
	machine.buffer_event(9.0, "jump", "high")
	machine.blackboard.set_value("gold", 7)
	machine.blackboard.set_value("seen", "wolf", 3.0)
	state("Vault").memory = "key"
	machine.advance(0.25)
	journal.clear()
	return machine.save_state()


## Plain JSON turns the gold into a float.
func check_busy_future(gold = 7) -> void:
	check_journal("")
	check_equal([machine.current_state, machine.previous_state], [&"Reel", &"Run"])
	check_equal([state("Reel").time_in_state, state("Vault").memory], [0.25, "key"])
	check_equal(machine.blackboard.get_value("gold"), gold)
	machine.advance(0.74)
	check_journal("")
	machine.advance(2.0)
	check_journal("-Reel +Lie late=owl slow=snail")
	check_equal(machine.blackboard.get_value("seen"), "wolf")
	machine.advance(0.01)
	check(not machine.blackboard.has_value("seen"))
	machine.pop_state()
	check_journal("-Lie -Hurt +Field +Legs +Run +Arms +Aim order=charge jump=high")
	machine.revert_state("Arms")
	machine.change_state("Home")
	check_journal("-Aim +Rest -Rest -Arms -Run -Legs -Field +Home +Cellar +Vault")
