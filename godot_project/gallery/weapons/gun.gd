extends Weapon
## The agent of `gun_machine.tscn`, whose guards read these members by name.
## They live here because a nested machine starts afresh each time its state is entered.

signal fired

@export var capacity := 6
@export var spare := 18
@export var cooldown := 0.2

@onready var loaded := capacity


func describe() -> String:
	return "%d + %d" % [loaded, spare] if is_carried else "Dropped"


func _on_state_changed(from: StringName, to: StringName) -> void:
	rotation = 0.6 if to == &"Reloading" else 0.0
	if to == &"CoolingDown":
		loaded -= 1
		fired.emit()
	elif from == &"Reloading" and to == &"Ready":
		var rounds := mini(capacity - loaded, spare)
		loaded += rounds
		spare -= rounds
