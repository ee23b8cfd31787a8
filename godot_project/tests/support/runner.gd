@tool
extends RefCounted
## Runs each test method on a fresh node, and puts back what tests commonly change.

const Needs := preload("res://tests/support/needs.gd")
const Protocol := preload("res://tests/support/protocol.gd")
const TestCase := preload("res://tests/support/test_case.gd")
## The environment variable that names a file with {scripts, filter, done}.
const PLAN: String = "STATE_MACHINE_TEST_PLAN"


func run(parent: Node) -> void:
	var plan: Dictionary = JSON.parse_string(_take_plan())
	for path: String in plan.scripts:
		if path in plan.done or _skip(path):
			continue
		Protocol.report("load", path)
		var script: GDScript = load("res://tests/" + path)
		var methods := _test_methods(script)
		if methods.is_empty():
			Protocol.report("fail", "has no test_* method that can run; an editor test needs @tool")
		Protocol.report("end")
		for method in methods:
			var id := "%s::%s" % [path, method]
			if (plan.filter.is_empty() or plan.filter in id) and id not in plan.done and not _skip(id):
				await _run_test(parent, script, method, id)
	Protocol.report("done")


## Reports a test or a whole script as skipped, if it needs what is not here.
func _skip(id: String) -> bool:
	var need := Needs.lacking(id)
	if need:
		Protocol.report("begin", id)
		Protocol.report("skip", "it needs " + need)
		Protocol.report("end")
	return not need.is_empty()


func _take_plan() -> String:
	if OS.has_feature("web"):
		return JavaScriptBridge.eval("window.testPlan")
	var path := OS.get_environment(PLAN)
	# A process that a test starts must not run the tests again.
	OS.unset_environment(PLAN)
	return FileAccess.get_file_as_string(path)


func _test_methods(script: GDScript) -> Array[String]:
	var methods: Array[String] = []
	if script != null and script.can_instantiate():
		for method in script.get_script_method_list():
			if method.name.begins_with("test_") and method.name not in methods:
				methods.append(method.name)
	return methods


func _run_test(parent: Node, script: GDScript, method: String, id: String) -> void:
	var tree := parent.get_tree()
	var ticks_per_second := Engine.physics_ticks_per_second
	var orphans := Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	Protocol.report("begin", id)
	if not OS.is_debug_build():
		# Debian's release template reports this of its own connections, as when a container is freed, even
		# with no extension loaded. Only the engine's callables have no name.
		Protocol.report("allow", ["Attempt to disconnect a nonexistent connection", "callable: ''"])
	var test: TestCase = script.new()
	test.name = "Test"
	parent.add_child(test)
	await test.call(method)
	if test.checks_made == 0:
		Protocol.report("fail", "checks nothing")
	test.queue_free()
	tree.paused = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = ticks_per_second
	await tree.process_frame
	await tree.process_frame
	orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT) - orphans
	# The editor keeps nodes of its own outside the tree; a leak there is reported when it quits.
	if orphans > 0 and not Engine.is_editor_hint():
		Protocol.report("fail", "leaks %d nodes outside the tree" % orphans)
	Protocol.report("end")
