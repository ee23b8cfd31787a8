extends "res://tests/files/chart_case.gd"
## Random expressions mean the same to a machine, to a plain walk over their trees, and to Godot's `Expression`.

const VALUES := {"i": 7, "zero": 0, "f": 2.5, "yes": true, "none": null, "s": "abc", "v": Vector2(3, 4)}
const MEMBERS := ["speed", "huge", "no", "label"]
const LITERALS := ["0", "1", "3", "0.0", "0.5", "7.0", "9007199254740993", "true", "false", "null", "'abc'", "INF"]
const OPERATORS := ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&", "and", "or", "and", "or"]

## This node is the agent.
var speed := -1.5
var huge := 9223372036854775807
var no := false
var label := &"abc"

var _seen := []
var _random := RandomNumberGenerator.new()
var _failure := ""


func test_values_errors_and_the_order_of_calls_agree() -> void:
	_random.seed = 11
	var counts := {values = 0, errors = 0, by_engine = 0}
	for attempt in 700:
		var tree := _tree(3)
		var text := _text(tree)
		_failure = ""
		_seen.clear()
		var expected = _walk(tree)
		var calls := var_to_str(_seen)
		if _failure != "":
			expect_error(["`%s`" % text, _failure])
		_seen.clear()
		actions.clear()
		run(json({"states": {"A": {"on_enter": {"action": "value", "expr": text}}}}), VALUES).free()
		check_equal(var_to_str(_seen), calls, text)
		counts["errors" if _failure != "" else "values"] += 1
		if _failure != "":
			continue
		check_equal(var_to_str(actions), var_to_str([&"value" if expected == null else [&"value", expected]]), text)
		var engine := Expression.new()
		engine.parse(text, VALUES.keys())
		var its_value = engine.execute(VALUES.values(), self, false)
		# It evaluates both sides of `and` and `or`, so it fails more often.
		if not engine.has_execute_failed():
			counts.by_engine += 1
			check_equal(var_to_str(its_value), var_to_str(expected), text)
	check(counts.values > 200 and counts.errors > 100 and counts.by_engine > 200, str(counts))


func seen(value):
	_seen.append(value)
	return value


## A leaf's text, or an operator and its operands.
func _tree(depth: int) -> Array:
	var roll := _random.randf()
	if depth == 0 or roll < 0.2:
		return [_pick(_pick([LITERALS, VALUES.keys(), MEMBERS, ["i", "f", "speed", "1", "0.5"]]))]
	if roll < 0.4:
		return [_pick(["not", "-", "seen", "seen"]), _tree(depth - 1)]
	return [_pick(OPERATORS), _tree(depth - 1), _tree(depth - 1)]


func _pick(choices: Array):
	return choices[_random.randi() % choices.size()]


func _text(tree: Array) -> String:
	match tree.size():
		1:
			return tree[0]
		2:
			return "(%s(%s))" % [tree[0], _text(tree[1])]
	return "(%s %s %s)" % [_text(tree[1]), tree[0], _text(tree[2])]


func _walk(tree: Array):
	if tree.size() == 1:
		return _ask(tree[0], VALUES)
	var operator: String = tree[0]
	var left = _walk(tree[1])
	if _failure != "":
		return null
	var is_true := true if left else false
	if tree.size() == 2:
		return not is_true if operator == "not" else _apply(operator, "%s(a)" % operator, {a = left})
	return _walk_on(operator, left, is_true, tree[2])


func _walk_on(operator: String, left, is_true: bool, rest: Array):
	if operator == "and" and not is_true or operator == "or" and is_true:
		return is_true
	var right = _walk(rest)
	if operator in ["and", "or"] or _failure != "":
		return true if right else false
	if operator in ["<=", ">="] and left is bool and right is bool:
		# The engine has only `<` and `>` for these.
		return _apply(operator, "int(a) %s int(b)" % operator, {a = left, b = right})
	return _apply(operator, "a %s b" % operator, {a = left, b = right})


func _apply(operator: String, text: String, operands: Dictionary):
	var value = _ask(text, operands)
	if _failure != "":
		var types := operands.values().map(func(it): return "null" if it == null else type_string(typeof(it)))
		var is_division: bool = operator in ["/", "%"] and types == ["int", "int"]
		_failure = "division by zero" if is_division else "`%s` does not work on %s" % [operator, " and ".join(types)]
	return value


func _ask(text: String, inputs: Dictionary):
	var engine := Expression.new()
	engine.parse(text, inputs.keys())
	var value = engine.execute(inputs.values(), self, false)
	_failure = "failed" if engine.has_execute_failed() else ""
	return value
