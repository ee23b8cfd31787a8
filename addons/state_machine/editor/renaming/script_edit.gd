@tool
extends RefCounted
## Changes to some lines of one script, which the scene's history can make and take back.
##
## A script that is open is changed as it stands in the script editor. Either way it is saved.

const _BYTE_ORDER_MARK: PackedByteArray = [0xEF, 0xBB, 0xBF]

## Each is a line's index, its old text and its new text.
var changes: Array[Array] = []

var _path: String


func _init(path: String) -> void:
	_path = path


## A script's text as the user sees it.
static func read(path: String) -> String:
	var code := _editor_of(path)
	if code:
		return code.text
	return (load(path) as Script).source_code if "::" in path else FileAccess.get_file_as_string(path)


static func _editor_of(path: String) -> CodeEdit:
	var workspace := EditorInterface.get_script_editor()
	var is_for_script := func(editor: Control) -> bool: return editor.is_class("ScriptTextEditor")
	var editors := workspace.get_open_script_editors().filter(is_for_script)
	var paths := workspace.get_open_scripts().map(func(script: Script) -> String: return script.resource_path)
	return editors[paths.find(path)].get_base_editor() if path in paths else null


func apply(is_undoing: bool) -> void:
	var is_there := ResourceLoader.exists(_path) if "::" in _path else FileAccess.file_exists(_path)
	var lines := read(_path).split("\n") if is_there else PackedStringArray()
	var code := _editor_of(_path)
	var changed: Array[int] = []
	for change: Array in changes:
		var from: String = change[2 if is_undoing else 1]
		var index := _nearest(lines, change[0], from)
		if index < 0:
			_warn('line %d is no longer "%s", so it was left as it is.' % [change[0] + 1, from.strip_edges()])
			continue
		lines[index] = change[1 if is_undoing else 2] + ("\r" if lines[index].ends_with("\r") else "")
		changed.append(index)
	if code:
		code.begin_complex_operation()
		for index: int in changed:
			code.set_line(index, lines[index])
		code.end_complex_operation()
	if changed:
		_save("\n".join(lines), code != null)


## The script may have been edited since the change was listed, and its lines moved.
func _nearest(lines: PackedStringArray, index: int, text: String) -> int:
	var best := -1
	for other: int in lines.size():
		if lines[other].trim_suffix("\r") == text and (best < 0 or absi(other - index) < absi(best - index)):
			best = other
	return best


func _save(text: String, is_open: bool) -> void:
	var script := ResourceLoader.get_cached_ref(_path) as Script
	var error := OK
	if script:
		# Setting the property would have the editor save it again with the scene.
		script.set_source_code(text)
	if "::" in _path:
		return
	if is_open:
		error = ResourceSaver.save(script)
	else:
		var has_mark := FileAccess.get_file_as_bytes(_path).slice(0, 3) == _BYTE_ORDER_MARK
		var file := FileAccess.open(_path, FileAccess.WRITE)
		error = FileAccess.get_open_error()
		if file:
			file.store_buffer((_BYTE_ORDER_MARK if has_mark else PackedByteArray()) + text.to_utf8_buffer())
			file.close()
	if error != OK:
		_warn("it could not be saved (%s). Change it by hand." % error_string(error))


func _warn(message: String) -> void:
	EditorInterface.get_editor_toaster().push_toast("%s: %s" % [_path, message], EditorToaster.SEVERITY_WARNING)
