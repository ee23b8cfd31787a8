@tool
extends HBoxContainer
## The way from the machine down to the parent that has been entered.

signal state_chosen(state: int)

const Folding := preload("folding.gd")


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_theme_constant_override(&"separation", 0)


func show_way(chart: Dictionary, scope: int) -> void:
	for child: Node in get_children():
		remove_child(child)
		child.queue_free()
	var way: Array[int] = [scope]
	while way[0] != Folding.top_of(chart):
		way.push_front(chart.states[way[0]].parent)
	visible = way.size() > 1
	for state: int in way if visible else [] as Array[int]:
		var button := Button.new()
		button.theme_type_variation = &"FlatButton"
		button.focus_mode = FOCUS_NONE
		button.text = chart.states[state].name + ("" if state == scope else "  ›")
		button.tooltip_text = "" if state == scope else "Go back out to here. (Backspace)"
		button.pressed.connect(state_chosen.emit.bind(state))
		add_child(button)
