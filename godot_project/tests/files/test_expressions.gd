extends "res://tests/files/chart_case.gd"
## Both dialects of expression, evaluated by charts.

const VALUES := {
	"i": 7, "f": 2.5, "s": "abc", "yes": true, "none": null, "v": Vector2(3, 4), "list": [1, 2], "map": {"k": 1, 2: "b"}
}

## This node is the agent, and these are for its guards.
var speed := 3
var calls := 0
var victim: Node


func test_godot_expressions_mean_what_they_do_to_the_engine() -> void:
	var texts := [
		"7 / 2",
		"-7 % 3",
		"i / 2.0",
		"2 ** 3 ** 2",
		"-2 ** 2",
		"1 + 2 * 3 - 4 - 5",
		"1 << 3 | 5 & 3 ^ 9",
		"0x1F + 0b11 + 1e2 + .5",
		"not i == 3",
		"!yes or i > 6 and f <= 2.5",
		"i and f",
		"1 == 1.0",
		"none == null",
		"i != null",
		"s + 'd\\n\\u00e9\\ud83d\\ude00\\\"'",
		"'%d!' % i",
		"s < 'b'",
		"2 in list and 'k' in map and 'b' in s",
		"list[-1] + map.k + map['k']",
		"[i, [f], {s: 1},]",
		"v.length() + v.x",
		"(-v * 2).abs()",
		"Vector2(1, 2) + v",
		"max(i, 9, 3) + abs(-f) + float('1.5')",
		"str(i, s).to_upper()",
		"typeof(f) + PI + TAU",
		"INF > i",
		"speed * twice(4) + self.speed",
	]
	for text in texts:
		var engine := Expression.new()
		engine.parse(text, VALUES.keys())
		_check_value("json", text, engine.execute(VALUES.values(), self))


func test_godot_expressions_take_a_little_more_of_gdscript() -> void:
	_check_value("json", "'a' if i > 9 else 'b' if yes else 'c'", "b")
	_check_value("json", "3 not in list", true)
	_check_value("json", '&"abc"', &"abc")
	_check_value("json", "Vector2.UP * 1_000", Vector2(0, -1000))
	_check_value("json", "~i", -8)
	_check_value("json", "(-9223372036854775807 - 1) / -1 < 0", true)
	_check_value("json", "Input.is_action_pressed('ui_accept')", false)
	_check_value("json", "In('A') and time_in_state == 0 and event_data == null", true)


func test_and_and_or_stop_early_at_any_depth() -> void:
	_check_value("json", "none != null and none.alive", false)
	_check_value("json", "[str(yes or twice(1)), (none and twice(1)) == false]", ["true", true])
	_check_value("scxml", "[none && twice(1), i || twice(1), yes ? 1 : twice(1)]", [null, 7, 1])
	check_equal(calls, 0)


func test_ecmascript_has_its_own_meanings() -> void:
	var expected := {
		"7 / 2": 3.5,
		"6 / 2": 3,
		"-7 % 3 + f % 2": -0.5,
		"1 / 0 > i": true,
		"2 ** 3 ** 2": 512,
		"!i == 3": false,
		"!none && i > 6 || false": true,
		"0 || '' || s": "abc",
		"[] && {} && 1": 1,
		"none ?? 0 ?? 1": 0,
		"1 === 1.0": true,
		"'1' === 1": false,
		"'1' == 1 && true == 1 && '' == 0": true,
		"none == 0 || none == false": false,
		"none === undefined && _event === undefined": true,
		"list == list && list !== [1, 2]": true,
		"NaN === NaN || !!NaN": false,
		"s + 1 + 2.0 + f + yes + list": "abc122.5true1,2",
		"1 + 2 + '3'": "33",
		"'10' < '9' && '10' > 9": true,
		"'3' * '4' - +'2'": 10,
		"-1 >>> 28 | 1 << 4": 31,
		"i > 9 ? 'a' : yes ? 'b' : 'c'": "b",
		"typeof s + typeof f + typeof undeclared + typeof map": "stringnumberundefinedobject",
		"list.length + s.length + list[1] + map.k": 8,
		"[list[5], list[-1], map.absent, map[2], s[0]]": [null, null, null, "b", "a"],
		"'k' in map && 1 in list && !(2 in list)": true,
		"{a: 1, 'b c': [i]};": {"a": 1, "b c": [7]},
		"Math.pow(2, 3) + Math.floor(f) + Math.max(1, i)": 17,
		"Math.round(-2.5)": -2,
		"JSON.stringify({b: 1, a: [s]})": '{"b":1,"a":["abc"]}',
		"speed + twice(2) + v.x": 10.0,
	}
	for text in expected:
		_check_value("scxml", text, expected[text])


func test_ecmascript_tells_undefined_from_null_and_arrays_from_godots() -> void:
	var expected := {
		"map.hp <= 0": false,
		"none <= 0": true,
		"[typeof none, typeof map.hp, '' + map.hp, map.hp === null]": ["object", "undefined", "undefined", false],
		"[list['1'], map['2'], 1 in {1: 2}, '2' in map, 'length' in list]": [2, "b", true, true, true],
		"[1] + [2] + {}": "12[object Object]",
		"'\\v\\u{e9}\\U'": "\véU",
		"[typeof list.count, typeof map.size, typeof s.to_upper]": ["undefined", "undefined", "undefined"],
		"[packed.length, packed[1], packed + '', packed[2]]": [2, 5, "4,5", null],
		"JSON.stringify({b: 2.0, 1: [1e21, NaN, packed]})": '{"1":[1e+21,null,[4,5]],"b":2}',
		"[1 / (0 * -1) < 0, 0 * -1, -0 + 1]": [true, 0, 1],
	}
	for text in expected:
		actions.clear()
		run(_chart("scxml", text), VALUES.merged({"packed": PackedInt32Array([4, 5])})).free()
		check_equal(actions, [[&"value", expected[text]]], text)


func test_ecmascript_names_what_it_cannot_work_out() -> void:
	var ring := []
	ring.append(ring)
	var causes := {
		"list.map": "`.map` needs", "'toString' in map": "`.toString` needs", "'' + get_meta('ring')": "itself"
	}
	set_meta("ring", ring)
	for text in causes:
		expect_error([text, causes[text]])
		run(_chart("scxml", text), VALUES)
	ring.clear()


func test_a_named_value_is_read_or_called() -> void:
	actions.clear()
	var values := {"has key?": false, "thrice": func(number): return 3 * number}
	run(_chart("json", "[Named('has key?'), Named('speed'), Named('twice', 4), Named('thrice', 2)]"), values)
	check_equal(actions, [[&"value", [false, 3, 8, 6]]])


func test_a_bad_expression_is_named_before_the_machine_starts() -> void:
	var godot := {
		"i >": "found the end",
		"i = 1": "write `==`",
		"i === 1": "write `==`",
		"yes ? 1 : 2": "a if condition else b",
		"i 2": "expected an operator",
		"(i": "expected `)`",
		"'abc": "no closing '",
		"s == “a”": "curly quote",
		"1.2.3": "not a number",
		"abs(1, 2)": "expects 1 argument",
		"In(s)": "in quotes",
		"In('AA')": 'no state "AA"',
		"Vector2.UPP": "no constant `UPP`",
		"(".repeat(100_000): "100 levels",
		"-".repeat(100_000) + "1": "100 levels",
		"1" + "+1".repeat(100_000): "100 levels",
		"v" + ".x".repeat(100_000): "100 levels",
	}
	for text in godot:
		check_problem(prepare(_chart("json", text), VALUES).validate(), [".json:", godot[text]])
	var ecmascript := {
		"yes and yes": "write `&&`",
		"++i": "`++` needs a JavaScript engine",
		"new Date()": "`new` needs",
		"function() {}": "`function` needs",
		"x => x": "an arrow function needs",
		"list instanceof Array": "`instanceof` needs",
		"/a/.test(s)": "a regular expression needs",
		"list.push(1)": "`.push()` needs",
		"parseInt(s)": "`parseInt` needs",
		"Math.cbrt(8)": "`Math.cbrt` needs",
		"i; i": "a second statement needs",
		"_event.origin": "`_event.origin` is not supported",
		"-i ** 2": "add brackets",
		"none ?? 1 || 2": "can't mix",
		"none && 1 ?? 2": "can't mix",
		"010": "octal",
		"'\\101'": "octal",
	}
	for text in ecmascript:
		check_problem(prepare(_chart("scxml", text), VALUES).validate(), [".scxml:", ecmascript[text]])


func test_the_deepest_and_longest_expressions_run() -> void:
	_check_value("json", "1" + "+1".repeat(99), 100)
	_check_value("json", "abs(".repeat(98) + "-1" + ")".repeat(98), 1)
	_check_value("json", "false or ".repeat(5_000) + "yes", true)
	check_problem(prepare(_chart("json", "1" + "+1".repeat(100))).validate(), ["100 levels"])


func test_a_guard_that_fails_is_false_and_is_reported_once() -> void:
	var causes := {
		"none.alive": "null or freed",
		"i / 0": "division by zero",
		"s + 1": "`+` does not work on String and int",
		"list[2]": "Array has no element `2`",
		"v.z": "Vector2 has no member `z`",
		"v.fly()": "Vector2 has no method `fly`",
		"twice()": "does not take 0",
		"twice('a')": "argument 1 of `twice`",
		"abs(s)": "abs",
	}
	for guard in causes:
		expect_error([".json:", "`%s`" % guard, causes[guard]])
		var machine := run(json({"states": {"A": {"transitions": {"guard": guard, "target": "B"}}, "B": {}}}), VALUES)
		for tick in 3:
			machine.advance(0.1)
		check_equal(machine.current_state, &"A")


func test_an_object_may_be_freed_in_the_middle_of_an_expression() -> void:
	victim = Node.new()
	expect_error(["has_meta", "freed"])
	run(_chart("json", "victim.has_meta(free_victim())"))
	_check_value("json", "victim == null and not victim", true)

	victim = Node.new()
	add_child(victim)
	allow_messages("freed")
	prepare(_chart("json", "[killer.free_victim(), get_name()]"), {"killer": self}, victim).start()
	check(not is_instance_valid(victim))


func test_an_expression_may_be_entered_again_while_it_runs() -> void:
	var path := _chart("json", "str(i, descend(i))")
	set_meta("path", path)
	run(path, {"i": 2})
	check_equal(actions, [[&"value", "0"], [&"value", "1"], [&"value", "2"]])


func twice(number: int) -> int:
	calls += 1
	return 2 * number


func free_victim() -> StringName:
	victim.free()
	return &"gone"


func descend(depth: int) -> String:
	if depth > 0:
		run(get_meta("path"), {"i": depth - 1})
	return ""


func _chart(format: String, text: String) -> String:
	if format == "json":
		return json({"states": {"A": {"on_enter": {"action": "value", "expr": text}}}})
	var send := '<send target="#_parent" event="value"><content expr="%s"/></send>' % text.xml_escape(true)
	return scxml('<state id="A"><onentry>%s</onentry></state>' % send)


func _check_value(format: String, text: String, expected) -> void:
	actions.clear()
	run(_chart(format, text), VALUES).free()
	check_equal(actions, [[&"value", expected]], text.left(80))
