extends Node2D
## Shots, swings and bangs. Signals call these, and nothing depends on them.

const SHOT := preload("art/shot.svg")
const GRENADE := preload("art/grenade.svg")
const BURST := preload("art/burst.svg")
const BULLSEYE := Vector2(0.0, -96.0)

@export var hand: Node2D
@export var target: Node2D
@export var pumpkin: Node2D


func shoot() -> void:
	_tilt(hand, -0.15, 0.15)
	_launch(SHOT, 0.15, 0.0, 0.25)


func swing() -> void:
	_tilt(hand, 0.9, 0.4)
	_tilt(pumpkin, 0.5, 0.4)


func throw() -> void:
	_launch(GRENADE, 0.7, 200.0, 1.3)


func _launch(texture: Texture2D, seconds: float, arc: float, burst_size: float) -> void:
	var sprite := Sprite2D.new()
	sprite.texture = texture
	sprite.scale = Vector2(0.5, 0.5)
	sprite.position = hand.position + Vector2(60.0, -4.0)
	add_child(sprite)
	var from := sprite.position
	var fly := func(part: float) -> void:
		sprite.position = from.lerp(target.position + BULLSEYE, part) + Vector2.UP * arc * sin(part * PI)
	var tween := sprite.create_tween()
	tween.tween_method(fly, 0.0, 1.0, seconds)
	tween.tween_callback(sprite.set_texture.bind(BURST))
	tween.tween_callback(_tilt.bind(target, burst_size * 0.3, 0.3))
	tween.tween_property(sprite, ^"scale", Vector2.ONE * burst_size, 0.12).from(Vector2.ZERO)
	tween.tween_property(sprite, ^"modulate:a", 0.0, 0.15)
	tween.tween_callback(sprite.queue_free)


func _tilt(node: Node2D, angle: float, seconds: float) -> void:
	var tween := node.create_tween()
	tween.tween_property(node, ^"rotation", angle, seconds * 0.25)
	tween.tween_property(node, ^"rotation", 0.0, seconds * 0.75)
