class_name CampWizard
extends Walker

signal cast(at: Vector2)

const THROW_DISTANCE := 4.0 * CampScale.PIXELS_PER_METRE

@export var bomb: Node2D

@onready var _spell: Sprite2D = $Spell


func _physics_process(delta: float) -> void:
	_spell.visible = machine.is_in_state(&"Casting")
	if machine.is_in_state(&"Walking"):
		walk(steering(), delta)


func _cast() -> void:
	cast.emit(position)


func _throw() -> void:
	var ahead := Vector2.LEFT if sprite.flip_h else Vector2.RIGHT
	machine.send_event_to(bomb, &"throw", position + ahead * THROW_DISTANCE)
