extends Label
## An observer: it listens to the guns' machines, which know nothing of it.

signal unlocked

const GOAL := 5

var reloads := 0


func _on_gun_state_changed(from: StringName, to: StringName) -> void:
	if from != &"Reloading" or to != &"Ready":
		return
	reloads += 1
	if reloads < GOAL:
		text = "Reloads: %d of %d" % [reloads, GOAL]
	elif reloads == GOAL:
		text = "Achievement unlocked: Quick Paws"
		add_theme_color_override(&"font_color", get_theme_color(&"font_color", &"Title"))
		unlocked.emit()
