extends CanvasModulate

const FIRELIT := Color(1.0, 0.93, 0.86)
const DARK := Color(0.32, 0.35, 0.62)

@onready var _machine: StateMachine = $StateMachine


func _process(delta: float) -> void:
	color = color.lerp(DARK if _machine.is_in_state(&"Dark") else FIRELIT, 1.0 - exp(-3.0 * delta))
