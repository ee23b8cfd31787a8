@tool
extends Tree
## A flat list with columns, whose last takes the spare width.

const Style := preload("../graph/style.gd")


func _init(title: String, first_width: float) -> void:
	name = title
	columns = 2
	hide_root = true
	hide_folding = true
	scroll_horizontal_enabled = false
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	set_column_expand(0, false)
	set_column_custom_minimum_width(0, roundi(first_width * EditorInterface.get_editor_scale()))
	set_column_clip_content(0, true)
	set_column_clip_content(1, true)
	create_item()


## Adds or removes rows at the end. The others stay, and so do the selection and any edit under way.
func resize_rows(count: int) -> Array[TreeItem]:
	while get_root().get_child_count() > count:
		get_root().get_child(-1).free()
	while get_root().get_child_count() < count:
		create_item()
	return get_root().get_children()
