extends Node2D

const REACH := 5.0 * CampScale.PIXELS_PER_METRE

@export var sky: Node

@onready var _machine: StateMachine = $StateMachine
@onready var _glow: Sprite2D = $Glow


func _process(_delta: float) -> void:
	_glow.visible = _machine.is_in_state(&"Burning")


func is_within_reach(spell: Vector2) -> bool:
	return position.distance_to(spell) <= REACH


func _on_cast(at: Vector2) -> void:
	_machine.send_event(&"cast", at)


func _tell_sky(news: StringName) -> void:
	_machine.send_event_to(sky, news)
