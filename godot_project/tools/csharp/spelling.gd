extends RefCounted
## How C# writes Godot's names, types and values. A typed thing is a Dictionary as `ClassDB` describes it.

## Each class's wrapper, and the wrapper's property that holds the object. `State` is the base class of scripts.
const WRAPPERS: Dictionary[String, Array] = {
	"StateMachine": ["StateMachine", "Node"],
	"State": ["StateNode", "Node"],
	"StateTransition": ["StateTransition", "Node"],
	"StateBlackboard": ["StateBlackboard", "RefCounted"],
}
## For each property that holds a constant, its enum and how the constants' names begin.
const ENUMS: Dictionary[String, Array] = {
	"state_kind": ["StateKind", "KIND_"],
	"last_result": ["StateResult", "RESULT_"],
	"state_entry_reason": ["StateEntryReason", "STATE_ENTRY_"],
}
const _TYPES: Dictionary[String, String] = {
	"Nil": "Variant",
	"int": "long",
	"float": "double",
	"String": "string",
	"Dictionary": "Godot.Collections.Dictionary",
	"PackedByteArray": "byte[]",
	"PackedStringArray": "string[]",
}
const _KEYWORDS: Array[String] = ["event", "default"]


static func member(snake_case: String) -> String:
	return ("_" if snake_case.begins_with("_") else "") + snake_case.to_pascal_case()


static func parameter(snake_case: String) -> String:
	return ("@" if snake_case in _KEYWORDS else "") + snake_case.to_camel_case()


static func type(typed: Dictionary) -> String:
	var named: String = typed["class_name"]
	if typed.name in ENUMS:
		return ENUMS[typed.name][0]
	if typed.type == TYPE_ARRAY:
		var element := _named_type(typed.hint_string)
		return element + "[]" if typed.hint_string in WRAPPERS else "Godot.Collections.Array<%s>" % element
	return _named_type(named if named else type_string(typed.type))


static func result_type(typed: Dictionary) -> String:
	return "void" if typed.type == TYPE_NIL and not typed.usage & PROPERTY_USAGE_NIL_IS_VARIANT else type(typed)


## A default argument. C# has no constant StringName, so null stands for the empty one.
static func constant(value: Variant) -> String:
	return var_to_str(value) if typeof(value) in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT] else "default"


## An expression of this type, as something that converts to a Variant.
static func to_variant(expression: String, typed: Dictionary) -> String:
	if typed["class_name"] in WRAPPERS:
		return "%s?.%s" % [expression, WRAPPERS[typed["class_name"]][1]]
	if typed.type == TYPE_STRING_NAME:
		return expression + " ?? Names.Empty"
	return "(long)" + expression if typed.name in ENUMS else expression


static func from_variant(expression: String, typed: Dictionary) -> String:
	if typed["class_name"] in WRAPPERS:
		var wrapper: Array = WRAPPERS[typed["class_name"]]
		return "%s.From(%s.As<%s>())" % [wrapper[0], expression, wrapper[1]]
	if typed.type == TYPE_ARRAY and typed.hint_string in WRAPPERS:
		var wrapper: Array = WRAPPERS[typed.hint_string]
		return "Array.ConvertAll(%s.AsGodotObjectArray<%s>(), %s.From)" % [expression, wrapper[1], wrapper[0]]
	return expression if result_type(typed) in ["void", "Variant"] else "%s.As<%s>()" % [expression, type(typed)]


static func _named_type(named: String) -> String:
	return WRAPPERS[named][0] if named in WRAPPERS else _TYPES.get(named, named)
