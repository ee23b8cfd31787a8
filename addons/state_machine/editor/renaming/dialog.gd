@tool
extends ConfirmationDialog
## Lists what a new name would change, for the user to tick.

const Style := preload("../graph/style.gd")
const Uses := preload("uses.gd")

var list := Tree.new()


func _init(heading: String, uses: Uses) -> void:
	title = heading
	ok_button_text = "Rename"
	var note := Label.new()
	note.text = "What is ticked changes too. An unticked line may mean something else. Changed scripts are saved."
	var column := VBoxContainer.new()
	column.add_child(note)
	column.add_child(list)
	add_child(column)
	list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	list.columns = 3
	list.hide_root = true
	list.column_titles_visible = true
	for index: int in 3:
		list.set_column_title(index, ["Where", "Now", "Becomes"][index])
		list.set_column_title_alignment(index, HORIZONTAL_ALIGNMENT_LEFT)
		list.set_column_clip_content(index, true)
	for index: int in [1, 2]:
		list.set_column_expand_ratio(index, 2)
	list.item_edited.connect(_on_ticked)
	list.create_item()
	var groups: Dictionary[String, TreeItem] = {}
	for use: Uses.Use in uses.found:
		if not groups.has(use.group):
			groups[use.group] = list.create_item()
			groups[use.group].set_text(0, use.group.trim_prefix("res://"))
			groups[use.group].set_expand_right(0, true)
			groups[use.group].set_custom_font(0, Style.new().bold)
		_add_row(groups[use.group].create_child(), use)


func _add_row(row: TreeItem, use: Uses.Use) -> void:
	row.set_cell_mode(0, TreeItem.CELL_MODE_CHECK)
	row.set_editable(0, true)
	row.set_checked(0, use.is_accepted)
	row.set_metadata(0, use)
	for index: int in 3:
		row.set_text(index, [use.place, use.before, use.after][index].strip_edges())
		row.set_autowrap_mode(index, TextServer.AUTOWRAP_WORD_SMART)


func _on_ticked() -> void:
	list.get_edited().get_metadata(0).is_accepted = list.get_edited().is_checked(0)
