class_name CampGuard
extends Walker

const ALARM_SECONDS := 6.0
const HEART_WIDTH := 16.0

@export var wizard: CampWizard

@onready var _hearts: TextureRect = $Hearts


func _process(_delta: float) -> void:
	sprite.flip_h = wizard.position.x < position.x
	_hearts.size.x = HEART_WIDTH * machine.blackboard.get_value(&"health")


func metres_to(point: Vector2) -> float:
	return position.distance_to(point) / CampScale.PIXELS_PER_METRE


func raise_alarm() -> void:
	machine.blackboard.parent.set_value(&"alarm", true, ALARM_SECONDS)


func is_alarm_raised() -> bool:
	return machine.blackboard.get_value(&"alarm", false)


func _on_caught_in_blast() -> void:
	machine.blackboard.set_value(&"health", maxi(machine.blackboard.get_value(&"health") - 1, 0))
	raise_alarm()
