@tool
## Converting a chart file to nodes and exporting a chart, with their dialogs.

const Conversion := preload("conversion.gd")
const Nodes := preload("../nodes.gd")

const CONVERT := "Convert to Nodes"
const EXPORT := "Export Chart..."


static func can_convert(node: Node) -> bool:
	return node is StateMachine and not (node as StateMachine).chart_file.is_empty() and Nodes.is_editable(node)


static func convert_to_nodes(machine: StateMachine) -> void:
	var result := Conversion.new(machine).run()
	if result.has("problems"):
		_tell("Chart Not Converted", "Nothing was changed. Mend these first:", result.problems)
	elif not result.losses.is_empty():
		_tell("Chart Converted", "The nodes differ from the file in these ways. Undo brings it back.", result.losses)


static func export_chart(machine: StateMachine) -> void:
	var problems: PackedStringArray = machine.export_chart_text("json").problems
	if not problems.is_empty():
		_tell("Chart Not Exported", "Mend these first:", problems)
		return
	var dialog := EditorFileDialog.new()
	dialog.title = "Export Chart"
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	dialog.filters = ["*.json ; JSON chart", "*.scxml ; SCXML", "*.mmd ; Mermaid diagram"]
	dialog.file_selected.connect(_save.bind(machine), CONNECT_DEFERRED)
	dialog.visibility_changed.connect(_free_if_hidden.bind(dialog))
	EditorInterface.get_base_control().add_child(dialog)
	var root := EditorInterface.get_edited_scene_root()
	var folder := root.scene_file_path.get_base_dir() if root.scene_file_path else "res://"
	dialog.current_path = folder.path_join("%s_chart.json" % root.name.to_snake_case().validate_filename())
	dialog.popup_file_dialog()


static func _save(path: String, machine: StateMachine) -> void:
	var result := machine.export_chart_text(path.get_extension())
	var problems: PackedStringArray = result.problems
	var file := FileAccess.open(path, FileAccess.WRITE) if problems.is_empty() else null
	if problems.is_empty() and not (file and file.store_string(result.text)):
		problems.append("%s can't be written. Choose another place." % path)
	if not problems.is_empty():
		_tell("Chart Not Exported", "Mend these first:", problems)
		return
	file.close()
	# The dock would show a file that is no resource as broken.
	if path.get_extension() == "json":
		EditorInterface.get_resource_filesystem().update_file(path)
	if result.losses.is_empty():
		EditorInterface.get_editor_toaster().push_toast("Exported the chart to %s." % path)
	else:
		_tell("Chart Exported", "%s does not hold all of the machine:" % path, result.losses)


static func _tell(title: String, opening: String, lines: PackedStringArray) -> void:
	var scale := EditorInterface.get_editor_scale()
	var text := RichTextLabel.new()
	text.selection_enabled = true
	text.custom_minimum_size = Vector2(640, clampf(70 + 46 * lines.size(), 120, 420)) * scale
	text.add_theme_constant_override(&"paragraph_separation", roundi(8 * scale))
	text.add_text(opening + "\n")
	text.push_list(0, RichTextLabel.LIST_DOTS, false)
	text.add_text("\n".join(lines))
	var dialog := AcceptDialog.new()
	dialog.title = title
	dialog.add_child(text)
	dialog.visibility_changed.connect(_free_if_hidden.bind(dialog))
	EditorInterface.popup_dialog_centered(dialog)


static func _free_if_hidden(dialog: Window) -> void:
	if not dialog.visible:
		dialog.queue_free()
