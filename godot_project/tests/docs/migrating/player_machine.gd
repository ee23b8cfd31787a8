extends StateMachine

var label_text := ""


func _ready() -> void:
	state_changed.connect(_on_state_changed)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("attack") and not is_in_state(&"Attack"):
		push_state(&"Attack")


func _on_state_changed(from: StringName, to: StringName) -> void:
	label_text = "%s, after %s" % [to, from] if from else str(to)
