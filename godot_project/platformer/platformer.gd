extends Node2D
## The game round the player: the gems, the goal, the water, and the swap between the two players.

## The player's machine changed state, whichever player it is.
signal player_state_changed(state: StringName)

const SCRIPT_PLAYER := preload("script_player.tscn")
const RUST_PLAYER := preload("rust_player.tscn")
const WATER_DEPTH := 60.0
## How far from the edge a player who fell in is put back.
const STEP_BACK := 8.0

var player: CharacterBody2D
var machine: StateMachine
var gems := 0
var is_won := false

var _wants_swap := false
var _safe_spot := Vector2.ZERO

@onready var _camera: Camera2D = $Camera
@onready var _gem_total := $Gems.get_child_count()


func _ready() -> void:
	_follow($ScriptPlayer as CharacterBody2D)
	if "--replay" in OS.get_cmdline_user_args():
		# Not preloaded, since it preloads this script, and Godot can crash as it frees such a pair on quitting.
		var demo: GDScript = load("res://platformer/demo.gd")
		add_child(demo.new())


func _physics_process(_delta: float) -> void:
	_camera.position.x = player.position.x
	if player.position.y > WATER_DEPTH:
		player.position = _safe_spot
		player.velocity = Vector2.ZERO
	elif player.is_on_floor():
		if _has_ground(-STEP_BACK) and _has_ground(STEP_BACK):
			_safe_spot = player.position
		if _wants_swap and machine.current_state in [&"Idle", &"Run"]:
			_swap()


## Swaps the GDScript player and the Rust player, as soon as the player stands or runs on the ground.
func swap_player() -> void:
	_wants_swap = true


func _swap() -> void:
	_wants_swap = false
	var next := (RUST_PLAYER if player is Player else SCRIPT_PLAYER).instantiate() as CharacterBody2D
	next.position = player.position
	(next.get_node(^"Sprite") as AnimatedSprite2D).flip_h = (player.get_node(^"Sprite") as AnimatedSprite2D).flip_h
	player.add_sibling(next)
	next.apply_floor_snap()
	player.queue_free()
	_follow(next)


func _follow(next: CharacterBody2D) -> void:
	player = next
	machine = player.get_node(^"StateMachine")
	machine.state_changed.connect(func(_from: StringName, to: StringName) -> void: player_state_changed.emit(to))
	(%Overlay as StateMachineOverlay).machine = machine
	(%Language as Label).text = "GDScript states" if player is Player else "Rust states"


func _has_ground(offset: float) -> bool:
	return player.test_move(player.global_transform.translated(Vector2(offset, 0.0)), Vector2.DOWN)


func _on_gem_collected() -> void:
	gems += 1
	(%GemCount as Label).text = "%d / %d" % [gems, _gem_total]


func _on_goal_reached() -> void:
	is_won = true
	(%Result as Label).text = "You found %d of %d gems." % [gems, _gem_total]
	(%Banner as Control).show()
	($Goal/Confetti as CPUParticles2D).emitting = true
