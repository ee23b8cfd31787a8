@tool
extends "table.gd"
## The watched machine's blackboard. Text is edited as it is, and other values as they would be written in GDScript.

signal value_edited(key: String, value: Variant)

## Values of the past, or of a game that has ended, can only be read.
var is_editable: bool = true

var _shown: Array = []
## The key whose value is being typed, since rows may shift meanwhile.
var _edited: Dictionary = {}


func _init() -> void:
	super("Blackboard", 130.0)
	set_column_expand(0, true)
	cell_selected.connect(func() -> void: _edited = get_selected().get_metadata(0))
	item_edited.connect(func() -> void: submit(_edited, get_edited().get_text(1)))


## The value of a text that is written as in GDScript, in a list. For any other text, that is empty and a toast says so.
static func parse(text: String, consequence: String) -> Array:
	var expression := Expression.new()
	var is_parsed := expression.parse(text) == OK
	var value: Variant = expression.execute([], null, false) if is_parsed else null
	if is_parsed and not expression.has_execute_failed():
		return [value]
	var message := "%s: %s is not a value. Write it as in GDScript." % [consequence, text]
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)
	return []


## Each entry has a `key`, a `type`, the value as `text`, and whether that is `editable`.
func show_values(entries: Array) -> void:
	_shown = entries
	var rows := resize_rows(entries.size())
	for index: int in entries.size():
		var entry: Dictionary = entries[index]
		rows[index].set_metadata(0, entry)
		rows[index].set_text(0, entry.key)
		rows[index].set_icon(0, Style.icon(type_string(entry.type) if entry.type else "Variant"))
		rows[index].set_text(1, entry.text)
		rows[index].set_editable(1, entry.editable and is_editable)


func submit(entry: Dictionary, text: String) -> void:
	show_values(_shown)
	if entry.type in [TYPE_STRING, TYPE_STRING_NAME]:
		value_edited.emit(entry.key, type_convert(text, entry.type))
		return
	for value: Variant in parse(text, '"%s" was not changed' % entry.key):
		value_edited.emit(entry.key, float(value) if entry.type == TYPE_FLOAT and value is int else value)
