extends "res://tests/files/chart_case.gd"
## Random ECMAScript expressions have the values that Node gives them. `STRESS_EXPRESSIONS` sets how many.

const VARIABLES := {
	"i": "7",
	"f": "-2.5",
	"s": "'abc'",
	"n": "'12'",
	"none": "null",
	"unset": "",
	"list": "[1, 'b', [2.0, 3], null]",
	"map": "{k: 1, 2: 'b', z: null, inner: {hp: 0}}",
}
const NUMBERS := "0 1 2 3 10 0.5 2.0 -1 1e21 1e-7 0x1F 0o17 0b11 4294967297 9007199254740993 NaN Infinity Math.PI"
const TEXTS := r"'' '1' '-0' '0x10' '0b1' '1e3' '\x207\v' 'inf' '1,2' 'k' 'length' '\u{1F600}' '\uFFEE' '\q\x22\n\b'"
const WORDS := "true false null undefined [] {} [5] [[]]"
const OPERATORS := "+ + + - * / % ** == != === !== < <= > >= && || ?? & | ^ << >> >>> in"
const MEMBERS := "length k z inner hp count size"
const FUNCTIONS := "abs ceil floor round sign trunc sqrt max min pow hypot atan2 exp log"
## Tells apart the values that JSON alone would not.
const SHOW := "[typeof (X), '' + (X), JSON.stringify(X) ?? 'nothing', 1 / (X) < 0]"
const SCRIPT := """
const { variables, texts } = JSON.parse(require("fs").readFileSync(process.argv[2], "utf8"));
const declared = Object.entries(variables).map(([name, value]) => `let ${name} = ${value || "undefined"};`).join("");
const results = texts.map((text) => {
	try { return new Function(`"use strict"; ${declared} return ${text};`)(); } catch { return "error"; }
});
require("fs").writeFileSync(process.argv[2], JSON.stringify(results));
"""

var _random := RandomNumberGenerator.new()


func test_random_expressions_have_nodes_values() -> void:
	var folders := OS.get_environment("PATH").split(";" if OS.get_name() == "Windows" else ":")
	var programs := Array(folders).map(func(folder): return folder.path_join("node.exe" if ":" in folder else "node"))
	if not programs.any(FileAccess.file_exists):
		skip("Node is not on the PATH")
		return
	_random.seed = 1
	var count := OS.get_environment("STRESS_EXPRESSIONS").to_int() if OS.has_environment("STRESS_EXPRESSIONS") else 1500
	allow_seconds(60 + count)
	var expressions := range(count).map(func(index): return _expression(1 + index % 3))
	var texts := expressions.map(func(expression): return SHOW.replace("X", expression))
	var path := write(JSON.stringify({"variables": VARIABLES, "texts": texts}), "json")
	check_equal(OS.execute("node", [write(SCRIPT, "cjs"), path].map(ProjectSettings.globalize_path)), 0)
	var expected: Array = JSON.parse_string(FileAccess.get_file_as_string(path))
	allow_messages(".scxml")
	var compared := 0
	for index in count:
		var actual = _evaluate(texts[index])
		if not _are_close(actual, expected[index]):
			check_equal(actual, expected[index], expressions[index])
		compared += int(actual is Array)
	print("%d of %d expressions had a value, and the rest an error." % [compared, count])
	check(compared * 4 > count * 3)


## Powers and logarithms may differ in their last digit.
func _are_close(actual, expected) -> bool:
	if not (actual is Array and expected is Array and actual[0] == "number" and expected[0] == "number"):
		return false
	var numbers := [actual[1].to_float(), expected[1].to_float()]
	return actual[1].length() > 15 and numbers[0] != 0 and absf(numbers[1] / numbers[0] - 1) < 1e-14


func _evaluate(text: String):
	var data := ""
	for id in VARIABLES:
		data += '<data id="%s" expr="%s"/>' % [id, VARIABLES[id]]
	var send := '<send target="#_parent" event="value"><content expr="%s"/></send>' % text.xml_escape(true)
	actions.clear()
	run(scxml('<datamodel>%s</datamodel><state id="A"><onentry>%s</onentry></state>' % [data, send])).free()
	return actions[0][1] if actions else "error"


func _pick(words: String) -> String:
	var choices := words.split(" ")
	return choices[_random.randi() % choices.size()]


## Brackets are often left out, to test which operator binds first.
func _operand(depth: int) -> String:
	return ("(%s)" if _random.randf() < 0.6 else "%s") % _expression(depth - 1)


## Undefined is kept out of arrays and objects, and `unset` from `===`, since Godot stores it as null.
func _expression(depth: int) -> String:
	if depth == 0:
		return _pick([NUMBERS, NUMBERS, TEXTS, WORDS, "i f s n none list map"][_random.randi() % 5])
	var holder := _pick("list list map map s 'é灯'")
	var forms := [
		func(): return "%s %s" % [_pick("! - + ~ typeof"), _operand(depth)],
		func(): return "%s ? %s : %s" % [_operand(depth), _operand(depth), _operand(depth)],
		func(): return "%s.%s" % [holder if _random.randf() < 0.7 else "(%s)" % _operand(depth), _pick(MEMBERS)],
		func(): return "%s[%s]" % [holder, _expression(depth - 1)],
		func(): return "(%s) in %s" % [_expression(depth - 1), _pick("list map {1:2}")],
		func(): return "Math.%s(%s, %s)" % [_pick(FUNCTIONS), _expression(depth - 1), _expression(depth - 1)],
		func(): return "[(%s) ?? 0, %s]" % [_expression(depth - 1), _pick(NUMBERS)],
		func(): return "({%s: (%s) ?? null, 1: 2})" % [_pick("k 0 7 'a'"), _expression(depth - 1)],
		func(): return "(unset %s (%s))" % [_pick("+ * < <= == ?? ||"), _expression(depth - 1)],
	]
	var choice := _random.randi() % 16
	if choice < forms.size():
		return forms[choice].call()
	return "%s %s %s" % [_operand(depth), _pick(OPERATORS), _operand(depth)]
