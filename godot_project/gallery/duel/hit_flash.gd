extends Node3D
## Lights up every mesh of a model for a moment.

@export var flash_color := Color.WHITE

var _overlay := StandardMaterial3D.new()


func _ready() -> void:
	_overlay.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_overlay.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_overlay.albedo_color = Color(flash_color, 0.0)
	for part: MeshInstance3D in $Hips.find_children("*", "MeshInstance3D"):
		part.material_overlay = _overlay


func flash() -> void:
	create_tween().tween_property(_overlay, ^"albedo_color:a", 0.0, 0.2).from(flash_color.a)
