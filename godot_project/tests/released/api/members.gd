extends RefCounted
## Describes all that a script can use of a class, in one line for each member.

const USAGES := {PROPERTY_USAGE_STORAGE: "stored", PROPERTY_USAGE_EDITOR: "shown"}


## Takes the name of one of the library's classes, or a script's `class_name`.
static func of(named: String) -> Array:
	for global in ProjectSettings.get_global_class_list():
		if global["class"] == named:
			return _of_script(load(global.path))
	return _of_class(named) if ClassDB.class_exists(named) else []


static func _of_class(named: String) -> Array:
	var lines := ["extends " + ClassDB.get_parent_class(named)]
	lines.append_array(ClassDB.class_get_method_list(named, true).map(_method))
	lines.append_array(ClassDB.class_get_signal_list(named, true).map(_signal))
	for constant in ClassDB.class_get_integer_constant_list(named, true):
		var group := ClassDB.class_get_integer_constant_enum(named, constant, true)
		var value := ClassDB.class_get_integer_constant(named, constant)
		lines.append("const %s: %s = %d" % [constant, group if group else &"int", value])
	var fresh: Object = ClassDB.instantiate(named)
	for property in ClassDB.class_get_property_list(named, true):
		lines.append_array(_property(property, fresh))
		var getter := ClassDB.class_get_property_getter(named, property.name)
		var setter := ClassDB.class_get_property_setter(named, property.name)
		lines.append_array(["%s is read by %s" % [property.name, getter]] if getter else [])
		lines.append_array(["%s is written by %s" % [property.name, setter]] if setter else [])
	if fresh is Node:
		fresh.free()
	return lines


static func _of_script(script: GDScript) -> Array:
	var is_public := func(member): return member.name[0] not in "_@"
	var lines := ["extends " + script.get_instance_base_type()]
	lines.append_array(script.get_script_method_list().filter(is_public).map(_method))
	lines.append_array(script.get_script_signal_list().filter(is_public).map(_signal))
	var fresh: Node = script.new()
	for property in script.get_script_property_list().filter(is_public):
		lines.append_array(_property(property, fresh))
	fresh.free()
	return lines


static func _method(method: Dictionary) -> String:
	var kind := "func"
	if method.flags & METHOD_FLAG_VIRTUAL:
		kind = "required hook" if method.flags & METHOD_FLAG_VIRTUAL_REQUIRED else "hook"
	elif method.flags & METHOD_FLAG_STATIC:
		kind = "static func"
	return "%s %s(%s) -> %s" % [kind, method.name, _arguments(method), _type(method["return"], "void")]


static func _signal(declared: Dictionary) -> String:
	return "signal %s(%s)" % [declared.name, _arguments(declared)]


static func _arguments(method: Dictionary) -> String:
	var written: Array = method.args.map(func(argument): return "%s: %s" % [argument.name, _type(argument)])
	for from_end in range(-method.default_args.size(), 0):
		written[from_end] += " = " + _value(method.default_args[from_end])
	return ", ".join(written + (["..."] if method.flags & METHOD_FLAG_VARARG else []))


static func _property(property: Dictionary, fresh: Object) -> Array:
	if property.usage & (PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP):
		return []
	var lines := ["var %s: %s = %s" % [property.name, _type(property), _value(fresh.get(property.name))]]
	for usage in USAGES:
		if property.usage & usage:
			lines.append("%s is %s" % [property.name, USAGES[usage]])
	return lines


static func _type(typed: Dictionary, nil := "Variant") -> String:
	if typed.type == TYPE_NIL:
		return "Variant" if typed.usage & PROPERTY_USAGE_NIL_IS_VARIANT else nil
	if typed.type == TYPE_ARRAY and typed.hint_string:
		return "Array[%s]" % typed.hint_string
	return typed["class_name"] if typed["class_name"] else type_string(typed.type)


static func _value(value: Variant) -> String:
	if typeof(value) == TYPE_OBJECT:
		return "null" if value == null else "a " + value.get_class()
	# Godot's versions write bytes differently.
	return str(value) if value is PackedByteArray else var_to_str(value)
