extends PanelContainer

@export var weapon: Weapon

@onready var _status: Label = $Lines/Row/Status


func _process(_delta: float) -> void:
	theme_type_variation = &"Chosen" if weapon.visible else &""
	modulate.a = 1.0 if weapon.is_carried else 0.45
	_status.text = weapon.describe()
