extends "res://tests/kit/chart_case.gd"
## No call from a script makes the library panic, whatever it passes. On the web, a panic would end the game.

const Settings := preload("res://tests/stress/settings.gd")

var _rng := Settings.rng()


func test_every_method_with_every_kind_of_argument():
	allow_all_but_panics()
	var calls := 0
	for is_running in [false, true]:
		for named in ["StateMachine", "State", "StateTransition", "StateBlackboard"]:
			for method in ClassDB.class_get_method_list(named, true):
				if not method.flags & METHOD_FLAG_VIRTUAL and method.name != "export_chart_file":
					calls += _try(named, method, is_running)
					await process_frames(1)
	check(calls > 2000, "%d calls" % calls)


func test_typed_calls_with_a_freed_object():
	allow_all_but_panics()
	run("A B")
	var transition := route("A", "B", "go")
	var gone: State = State.new()
	var gone_node: Node = gone
	gone.free()
	var typed: StateMachine = machine
	# A script error ends only the function that it is in.
	for mistake: Callable in [
		func(): typed.set_agent(gone_node),
		func(): typed.set_initial_state(gone),
		func(): typed.set_state_animator(gone_node),
		func(): typed.send_event_to(gone_node, &"go"),
		func(): typed.send_event_to(null, &"go"),
		func(): transition.set_target(gone),
	]:
		mistake.call()
	check(machine.change_state("B"))


## Each parameter takes each value in turn, while the others take values of their own types.
func _try(named: String, method: Dictionary, is_running: bool) -> int:
	build("A(A1 A2) B")
	var transition := route("A", "B", "go")
	if is_running:
		begin()
	var objects := [machine, state("A"), transition, machine.blackboard]
	var target: Object = objects.filter(func(object): return object.is_class(named))[0]
	var values := _odd_values() + objects
	var calls := 0
	for index in method.args.size():
		for value in values:
			var arguments: Array = method.args.map(_of_its_type.bind(values))
			arguments[index] = value
			target.callv(method.name, arguments)
			calls += 1
		machine.advance(TICK)
	if method.args.is_empty():
		target.call(method.name)
	machine.send_event("go")
	machine.load_state(machine.save_state())
	# It may have been given itself to hold.
	objects[3].keys().map(objects[3].erase_value)
	agent.free()
	return calls


func _of_its_type(parameter: Dictionary, values: Array) -> Variant:
	var fitting := values.filter(func(value): return parameter.type in [TYPE_NIL, typeof(value)])
	return fitting[_rng.randi() % fitting.size()]


func _odd_values() -> Array:
	var gone := Node.new()
	var of_the_gone := [gone.renamed, gone.get_name, gone, [gone], {"a": gone}]
	gone.free()
	var numbers := [true, 0, -1, 1 << 31, 1 << 32, -(1 << 62), 0.25, -1.0, 1e300, INF, NAN]
	var texts := ["", "json", "((", "res://none.json", &"", &"B", &"go", &"../..", &"走"]
	var others := [null, Vector2.ONE, Callable(), Signal(), note, renamed, RefCounted.new(), self, [], {}, {1: null}]
	return of_the_gone + numbers + texts + others + [PackedByteArray([1, 255, 255]), PackedStringArray(["", "*"])]
