extends "res://tests/support/test_case.gd"
## The base of tests that run charts from text.

## What the charts have asked of the game: each action's name, or its name and data.
var actions := []

var _folder := DirAccess.create_temp("charts")
var _files_written := 0


func write(contents, extension: String) -> String:
	_files_written += 1
	var path := _folder.get_current_dir().path_join("chart_%d.%s" % [_files_written, extension])
	overwrite(path, contents)
	return path


func overwrite(path: String, contents) -> void:
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_buffer(contents.to_utf8_buffer() if contents is String else contents)
	file.close()


## A machine in the tree that has not started, and that moves only when it is advanced.
func prepare(path: String, values := {}, agent: Node = self) -> StateMachine:
	var machine := StateMachine.new()
	machine.chart_file = path
	machine.autostart = false
	machine.auto_advance = false
	machine.initial_values = values
	machine.action_requested.connect(
		func(action, data): actions.append(action if typeof(data) == TYPE_NIL else [action, data])
	)
	agent.add_child(machine)
	return machine


func run(path: String, values := {}) -> StateMachine:
	var machine := prepare(path, values)
	machine.start()
	return machine


func scxml(body: String, attributes := "") -> String:
	return write('<scxml xmlns="http://www.w3.org/2005/07/scxml" %s>%s</scxml>' % [attributes, body], "scxml")


func json(chart: Dictionary) -> String:
	return write(JSON.stringify({"version": 1}.merged(chart), "\t", false), "json")


## The active leaves, in the order of the alphabet.
func leaves(machine: StateMachine) -> Array:
	var names := Array(machine.get_active_leaves()).map(func(leaf): return String(leaf))
	names.sort()
	return names


## Checks that exactly one of the problems holds all of the parts.
func check_problem(problems: PackedStringArray, parts: Array) -> void:
	var found := Array(problems).filter(func(problem): return parts.all(func(part): return part in problem))
	check_equal(found.size(), 1, "problems with %s among %s" % [parts, problems])
