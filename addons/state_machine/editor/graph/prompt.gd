@tool
extends LineEdit
## A text field that opens over the graph for one answer. Enter or a click elsewhere accepts it, and Escape drops it.

var _on_answer := Callable()


func _init() -> void:
	hide()
	alignment = HORIZONTAL_ALIGNMENT_CENTER
	expand_to_text_length = true
	grow_horizontal = GROW_DIRECTION_BOTH
	text_submitted.connect(_close.bind(true).unbind(1))
	focus_exited.connect(_close.bind(true), CONNECT_DEFERRED)


func _gui_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		accept_event()
		_close(false)


func ask(center: Vector2, initial: String, placeholder: String, on_answer: Callable) -> void:
	_on_answer = on_answer
	text = initial
	placeholder_text = placeholder
	custom_minimum_size.x = 110.0 * EditorInterface.get_editor_scale()
	reset_size()
	position = (center - size / 2.0).clamp(Vector2.ZERO, (get_parent_area_size() - size).max(Vector2.ZERO))
	show()
	grab_focus()
	edit()
	select_all()


func _close(is_accepted: bool) -> void:
	var on_answer := _on_answer
	_on_answer = Callable()
	if has_focus():
		get_parent_control().grab_focus()
	hide()
	if is_accepted and on_answer.is_valid():
		on_answer.call(text)
