extends "sample_case.gd"
## The player's behaviour, on a bare ledge. One test file for each player extends this.

const RUN_SPEED := 5000.0 / 60.0
## 300² / (2 × 980). Moving in whole ticks adds up to half a tick of the launch speed.
const FULL_HEIGHT := 45.9
const LEDGE_END := 200.0

var player_scene: String
var player: CharacterBody2D
var machine: StateMachine
var sprite: AnimatedSprite2D
var states: Array
var highest := 0.0


func _physics_process(_delta: float) -> void:
	if player:
		highest = maxf(highest, -player.position.y)


func _exit_tree() -> void:
	Engine.physics_ticks_per_second = 60


func test_starts_idle() -> void:
	await _spawn()
	check_equal(machine.current_state, &"Idle")
	check_equal(sprite.animation, &"idle")


func test_runs_and_faces_each_way_moving_once_per_tick() -> void:
	await _spawn()
	await play([[31, &"move_right"], [2]])
	check_near(player.position.x, RUN_SPEED / 2.0, 0.01)
	check(not sprite.flip_h)
	await play([[61, &"move_left"], [2]])
	check_near(player.position.x, -RUN_SPEED / 2.0, 0.01)
	check(sprite.flip_h)
	check_equal(states, [&"Run", &"Idle", &"Run", &"Idle"])


func test_runs_at_the_same_speed_at_any_tick_rate() -> void:
	await _spawn()
	for rate in [30, 120]:
		Engine.physics_ticks_per_second = rate
		player.position.x = 0.0
		await play([[rate + 1, &"move_right"], [2]])
		check_near(player.position.x, RUN_SPEED, 0.01, "a second at %d Hz" % rate)


func test_a_stick_must_pass_a_quarter_and_then_gives_full_speed() -> void:
	await _spawn()
	await _tilt_stick(0.2)
	check_equal(machine.current_state, &"Idle")
	await _tilt_stick(0.3)
	check_equal(sprite.animation, &"run")
	check_near(player.velocity.x, RUN_SPEED, 0.01)
	await _tilt_stick(0.0)
	check_equal(states, [&"Run", &"Idle"])


func test_idle_and_the_crouch_do_not_slide() -> void:
	await _spawn()
	await play([[10, &"move_right"], [1]])
	var stopped_at := player.position.x
	await physics_frames(20)
	check_equal(player.position.x, stopped_at)
	await play([[10, &"move_right"], [20, &"move_right", &"jump"]])
	check_equal(sprite.animation, &"jump_prepare")
	check_near(player.position.x, stopped_at + RUN_SPEED * 9.0 / 60.0, 0.01)


func test_jump_height_follows_the_charge_up_to_a_second() -> void:
	await _spawn()
	for ticks in [1, 30, 60, 100]:
		highest = 0.0
		states.clear()
		await play([[ticks, &"jump"], [45]])
		var charge := minf(ticks / 60.0, 1.0)
		check_near(highest, FULL_HEIGHT * charge * charge + 2.5 * charge, 0.5, "held for %d ticks" % ticks)
		check_equal(states, [&"Jump", &"Idle"])
		check_equal(player.position.x, 0.0, "straight up")


func test_a_tap_between_two_ticks_does_not_stick_in_the_crouch() -> void:
	await _spawn()
	await play([[0, &"jump"], [5]])
	check_equal(states, [&"Jump", &"Idle"])


func test_every_direction_leaves_the_ground() -> void:
	await _spawn()
	var diagonal := Vector2(1.0, -1.0).normalized()
	var cases := [
		[[&"move_right"], diagonal],
		[[&"move_left"], diagonal * Vector2(-1.0, 1.0)],
		[[&"move_right", &"move_up"], diagonal],
		[[&"move_left", &"move_down"], diagonal * Vector2(-1.0, 1.0)],
		[[&"move_down"], Vector2.UP],
	]
	for case in cases:
		await play([[60, &"jump"], [1] + case[0]])
		check_near(player.velocity, case[1] * 300.0, 0.01, str(case[0]))
		check_equal(sprite.animation, &"jump")
		check(not player.is_on_floor())
		await physics_frames(45)


func test_a_jump_pressed_just_before_landing_is_kept() -> void:
	await _spawn()
	await play([[60, &"jump"], [33], [20, &"jump"]])
	check_equal(states, [&"Jump", &"Idle", &"Jump"])
	check_equal(sprite.animation, &"jump_prepare")


func test_a_jump_pressed_long_before_landing_expires() -> void:
	await _spawn()
	await play([[60, &"jump"], [15], [40, &"jump"]])
	check_equal(states, [&"Jump", &"Idle"])


func test_a_jump_pressed_while_dropping_from_a_ledge_waits_for_the_ground() -> void:
	await _spawn()
	player.position.x = LEDGE_END
	await play([[15, &"move_right"], [1, &"move_right", &"jump"]])
	check(not player.is_on_floor())
	check_equal(machine.current_state, &"Run")
	await physics_frames(15)
	check("Jump" in states, str(states))


func test_pick_collects_only_what_is_in_reach_and_ends_with_its_animation() -> void:
	var collected := []
	for x in [10.0, 40.0]:
		var gem := open("res://platformer/gem.tscn")
		gem.position = Vector2(x, -9.0)
		gem.collected.connect(collected.append.bind(x))
	await _spawn()
	await play([[1, &"pick"], [25]])
	check_equal(sprite.animation, &"pick")
	await play([[10], [1, &"pick"], [35]])
	check_equal(states, [&"Pick", &"Idle", &"Pick", &"Idle"])
	check_equal(collected, [10.0])


func _spawn() -> void:
	_add_ground(Rect2(-LEDGE_END, 0.0, LEDGE_END * 2.0, 100.0))
	_add_ground(Rect2(LEDGE_END, 30.0, 200.0, 100.0))
	player = open(player_scene)
	machine = player.get_node("StateMachine")
	sprite = player.get_node("Sprite")
	await physics_frames(3)
	states = watch(machine)


func _add_ground(area: Rect2) -> void:
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = area.size
	var body := StaticBody2D.new()
	body.position = area.get_center()
	body.add_child(shape)
	add_child(body)


## `strength` is what is left once the action's dead zone is taken off.
func _tilt_stick(strength: float) -> void:
	var motion := InputEventJoypadMotion.new()
	motion.axis = JOY_AXIS_LEFT_X
	motion.axis_value = lerpf(InputMap.action_get_deadzone(&"move_right"), 1.0, strength) if strength else 0.0
	Input.parse_input_event(motion)
	await physics_frames(4)
