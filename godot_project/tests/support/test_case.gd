@tool
extends Node
## The base of every engine test. Each `test_*` method runs on a fresh node in the tree, and may await.

const Protocol := preload("res://tests/support/protocol.gd")

## A test that ends with none fails.
var checks_made: int = 0


## Fails the test unless the condition holds. Like the other checks, it returns whether it held.
func check(condition: bool, message: String = "") -> bool:
	return _record(condition, "the condition is false", message)


## Compares by type and value, at every depth: 1 is not 1.0, "a" is not &"a", and a packed array is not an Array.
func check_equal(actual: Variant, expected: Variant, message: String = "") -> bool:
	if _same(actual, expected):
		return _record(true, "", message)
	return _record(false, "expected %s\n but got %s" % [_show(expected), _show(actual)], message)


## Compares numbers, or vectors by their distance.
func check_near(actual: Variant, expected: Variant, tolerance: float, message: String = "") -> bool:
	var difference: Variant = actual - expected
	var distance: float = absf(difference) if difference is float or difference is int else difference.length()
	return _record(distance <= tolerance, "expected %s ± %s, but got %s" % [expected, tolerance, actual], message)


## Exactly one error that holds this text, or all of these texts, must follow in this test.
func expect_error(parts: Variant) -> void:
	_expect("expect_error", parts)


## As `expect_error`, for a warning.
func expect_warning(parts: Variant) -> void:
	_expect("expect_warning", parts)


## Lets any number of errors or warnings that hold these texts pass, for the rest of this test.
func allow_messages(parts: Variant) -> void:
	Protocol.report("allow", _as_list(parts))


## Lets every error and warning pass for the rest of this test, unless it is a panic.
func allow_all_but_panics() -> void:
	Protocol.report("allow_all_but_panics")


## Ends as neither passed nor failed, for a test that lacks something from outside the project. Return after it.
func skip(reason: String) -> void:
	checks_made += 1
	Protocol.report("skip", reason)


## Gives this test longer than the usual minute before it counts as hung.
func allow_seconds(seconds: int) -> void:
	Protocol.report("seconds", seconds)


## Waits until this many whole physics ticks have run.
func physics_frames(count: int) -> void:
	for frame in count:
		await get_tree().physics_frame
	# That signal comes before the tick's work.
	await get_tree().process_frame


## Waits until this many whole frames have run, from the start of one frame to the start of another.
func process_frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


## The arguments with which `OS.get_executable_path()` runs a scene headless, from the editor binary or an export.
func godot_arguments(scene: String, user_arguments: PackedStringArray = []) -> PackedStringArray:
	var arguments: PackedStringArray = ["--headless"]
	if OS.has_feature("editor"):
		arguments.append_array(["--path", ProjectSettings.globalize_path("res://"), "res://tests/run.tscn"])
	return arguments + PackedStringArray(["--"]) + user_arguments + PackedStringArray(["--scene", scene])


func _expect(kind: String, parts: Variant) -> void:
	checks_made += 1
	Protocol.report(kind, _as_list(parts))


func _as_list(parts: Variant) -> PackedStringArray:
	return PackedStringArray(parts if typeof(parts) >= TYPE_ARRAY else [parts])


func _record(held: bool, failure: String, message: String) -> bool:
	checks_made += 1
	if not held:
		var place := ""
		for frame: Dictionary in get_stack():
			if not frame.source.begins_with("res://tests/support/"):
				place += "\n  at %s:%d" % [frame.source, frame.line]
		Protocol.report("fail", (message + ": " if message else "") + failure + place)
	return held


func _same(a: Variant, b: Variant) -> bool:
	if _is_null(a) and _is_null(b):
		return true
	if typeof(a) != typeof(b):
		return false
	if a is Array:
		return a.size() == b.size() and range(a.size()).all(func(i: int) -> bool: return _same(a[i], b[i]))
	if a is Dictionary:
		return a.size() == b.size() and a.keys().all(_same_entry.bind(a, b))
	return is_same(a, b) if typeof(a) == TYPE_OBJECT else a == b


## A method that returns an object gives its null the object's type. A freed object is not null.
func _is_null(value: Variant) -> bool:
	return is_same(value, null) or is_same(value, instance_from_id(0))


## A Dictionary finds a String key by its StringName, so the keys are compared too.
func _same_entry(key: Variant, a: Dictionary, b: Dictionary) -> bool:
	return key in b and _same(a[key], b[key]) and b.keys().any(_same.bind(key))


func _show(value: Variant) -> String:
	return "%s (%s)" % [str([value]).trim_prefix("[").trim_suffix("]"), type_string(typeof(value))]
