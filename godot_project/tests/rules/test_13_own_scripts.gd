extends "res://tests/kit/chart_case.gd"
## Rule 13: the machine leaves a node's own callbacks and settings alone.


func test_a_script_on_the_machine_breaks_nothing():
	machine = Scripted.new()
	Outline.grow(machine, "A B", new_state.bind("State", FullProbe))
	add_child(machine)
	check_journal("+A")
	for hook in ["update", "physics", "input"]:
		once("A", hook, note.bind(hook))
	get_viewport().push_input(InputEventKey.new())
	await physics_frames(3)
	await process_frames(2)
	journal.sort()
	check_journal("input physics update")
	check_equal(machine.called.size(), 5, str(machine.called))
	machine.stop()
	machine.called.clear()
	get_viewport().push_input(InputEventKey.new())
	await physics_frames(3)
	await process_frames(2)
	check_equal(machine.called.size(), 3, "its own callbacks outlive a stop")


func test_a_state_with_its_own_ready_and_tree_callbacks_works():
	build("A")
	machine.add_child(new_state("Own", OwnCallbacks))
	begin()
	machine.change_state("Own")
	check_equal(state("Own").called, ["enter_tree", "ready", "enter"])


func test_no_process_mode_is_touched():
	build("A(A1) B", FullProbe)
	state("B").process_mode = PROCESS_MODE_ALWAYS
	begin()
	machine.change_state("B")
	machine.stop()
	var modes := [agent, machine, state("A"), state("A1"), state("B")].map(func(node): return node.process_mode)
	check_equal(modes, [0, 0, 0, 0, PROCESS_MODE_ALWAYS])


func test_a_states_own_process_mode_has_no_effect_on_its_hooks():
	build("A", FullProbe)
	state("A").process_mode = PROCESS_MODE_DISABLED
	begin()
	await physics_frames(3)
	check(not state("A").deltas.is_empty())
	state("A").process_mode = PROCESS_MODE_ALWAYS
	machine.process_mode = PROCESS_MODE_DISABLED
	state("A").deltas.clear()
	await physics_frames(3)
	check_equal(state("A").deltas, [])


class Scripted:
	extends StateMachine

	var called := {}

	func _enter_tree():
		called.enter_tree = true

	func _ready():
		called.ready = true

	func _process(_delta):
		called.process = true

	func _physics_process(_delta):
		called.physics = true

	func _unhandled_input(_event):
		called.input = true


class OwnCallbacks:
	extends State

	var called := []

	func _enter_tree():
		called.append("enter_tree")

	func _ready():
		called.append("ready")

	func _enter():
		called.append("enter")
