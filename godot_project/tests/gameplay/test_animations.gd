extends "res://tests/kit/chart_case.gd"
## States' animations, on each kind of animator. "idle" loops, and "swing" and "hurt" take half a second.

const CLIPS := ["idle", "swing", "hurt"]

var _kinds := ["AnimationPlayer", "AnimatedSprite2D", "AnimatedSprite3D", "AnimationTree"].filter(ClassDB.class_exists)


func test_each_kind_of_animator_plays_and_finishes_a_state():
	for kind in _kinds:
		var animator := _build_fighter(kind)
		begin()
		await process_frames(3)
		check_equal(_playing(animator), "idle", kind)
		machine.change_state("Swing")
		await process_frames(25)
		check_equal([_playing(animator), machine.current_state], ["swing", &"Swing"], kind)
		await process_frames(12)
		check_equal([_playing(animator), machine.current_state], ["idle", &"Idle"], kind)


func test_a_state_that_is_entered_anew_starts_its_animation_again():
	for kind in _kinds:
		_build_fighter(kind)
		begin().change_state("Swing")
		await process_frames(20)
		machine.restart_state("Swing")
		await process_frames(25)
		check_leaves("Swing")
		await process_frames(12)
		check_leaves("Idle")


func test_it_plays_just_before_enter():
	var player := _build_fighter("AnimationPlayer")
	on("Swing", "enter", func(): note(player.current_animation))
	begin().change_state("Swing")
	check_journal("-Idle +Swing swing")


func test_another_animations_end_finishes_nothing():
	var player := _build_fighter("AnimationPlayer")
	begin().change_state("Swing")
	player.play("hurt")
	await process_frames(40)
	check_leaves("Swing")


func test_regions_have_their_own_animators_and_a_nested_machine_has_its_states():
	build("P:parallel(Legs(Run) Arms(Aim))")
	var inner := make("X")
	inner.reparent(state("Aim"))
	machine.state_animator = _animator("AnimationPlayer")
	state("Arms").state_animator = _animator("AnimatedSprite2D")
	state("Run").state_animation = "idle"
	state("X", inner).state_animation = "hurt"
	begin()
	check_equal([machine.state_animator, state("Arms").state_animator].map(_playing), ["idle", "hurt"])


func test_a_load_puts_the_animation_back_and_it_ends_on_the_same_frame():
	for kind in _kinds.slice(0, -1):
		var animator := _build_fighter(kind)
		begin().change_state("Swing")
		await process_frames(20)
		var saved := machine.save_state()
		var frames := await _frames_until_idle()
		for run_hooks in [false, true]:
			machine.load_state(bytes_to_var(var_to_bytes(saved)), run_hooks)
			check_equal(_playing(animator), "swing", kind)
			check_equal(await _frames_until_idle(), frames, kind)


func test_a_load_on_every_frame_disturbs_no_animator():
	for kind in _kinds:
		_build_fighter(kind)
		begin()
		await process_frames(2)
		machine.change_state("Swing")
		var frames := await _frames_until_idle()
		await process_frames(2)
		machine.change_state("Swing")
		check_equal(await _frames_until_idle(true), frames, kind)


func test_a_follower_plays_animations_and_waits_to_be_told():
	_build_fighter("AnimationPlayer")
	begin().change_state("Swing")
	var bytes := machine.sync_state
	var player := _build_fighter("AnimationPlayer")
	agent.set_multiplayer_authority(2)
	begin().sync_state = bytes
	check_equal(_playing(player), "swing")
	await process_frames(40)
	check_leaves("Swing")


func test_a_chart_file_has_animations_and_choices():
	var swing := {animation = "swing", finish_with_animation = true, transitions = {event = "done", target = "Idle"}}
	var attack := {event = "attack", target = "Swing", cooldown = 5, priority_expression = "health"}
	var chart := {version = 2, initial = "Idle", states = {Idle = {transitions = attack}, Swing = swing}}
	var folder := DirAccess.create_temp("chart")
	var path := folder.get_current_dir().path_join("chart.json")
	FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(chart))
	build("")
	machine.chart_file = path
	machine.state_animator = _animator("AnimationPlayer")
	begin().send_event("attack")
	check_equal(_playing(machine.state_animator), "swing")
	await _frames_until_idle()
	check_leaves("Idle")
	check(not machine.send_event("attack"))


func test_a_missing_animation_is_one_error_and_a_warning():
	for kind in _kinds:
		_build_fighter(kind)
		state("Swing").state_animation = "swign"
		check('Did you mean "swing"?' in " ".join(machine.validate()), kind)
		begin()
		expect_error([str(state("Swing").get_path()), '"swign" is not in', 'Did you mean "swing"?'])
		machine.change_state("Swing")
		machine.restart_state("Swing")
		check(machine.change_state("Idle"))


func test_a_freed_a_missing_or_a_wrong_animator_is_one_error():
	_build_fighter("AnimationPlayer")
	begin().state_animator.free()
	expect_error(["Machine/Swing", "freed", "Set another"])
	machine.change_state("Swing")
	check(machine.restart_state("Swing"))
	expect_error(["Machine", "state_animator can't be", "AnimationPlayer"])
	machine.state_animator = agent
	machine.state_animator = null
	check("no state_animator" in " ".join(machine.validate()))
	expect_error(["Machine/Idle", "no state_animator"])
	check(machine.change_state("Idle"))


func test_finishing_with_a_loop_is_a_warning():
	for kind in _kinds:
		_build_fighter(kind)
		check_equal(machine.validate(), PackedStringArray(), kind)
		state("Idle").finish_with_animation = true
		check("loops" in " ".join(machine.validate()), kind)


func _frames_until_idle(is_reloading := false) -> int:
	var frames := 0
	while machine.current_state != &"Idle" and frames < 100:
		if is_reloading:
			machine.load_state(machine.save_state())
		await process_frames(1)
		frames += 1
	check(frames < 100)
	return frames


func _build_fighter(kind) -> Node:
	build("Idle Swing")
	machine.state_animator = _animator(kind)
	state("Idle").state_animation = "idle"
	state("Swing").state_animation = "swing"
	state("Swing").finish_with_animation = true
	route("Swing", "Idle", "done")
	return machine.state_animator


func _playing(animator) -> String:
	if animator is AnimationTree:
		return animator.get("parameters/playback").get_current_node()
	return animator.current_animation if animator is AnimationPlayer else animator.animation


func _animator(kind) -> Node:
	var animator: Node = ClassDB.instantiate(kind)
	var library := AnimationLibrary.new()
	var frames := SpriteFrames.new()
	var tree := AnimationNodeStateMachine.new()
	for clip in CLIPS:
		library.add_animation(clip, Animation.new())
		library.get_animation(clip).length = 0.5
		library.get_animation(clip).loop_mode = Animation.LOOP_LINEAR if clip == "idle" else Animation.LOOP_NONE
		frames.add_animation(clip)
		frames.set_animation_speed(clip, 10.0)
		frames.set_animation_loop(clip, clip == "idle")
		for frame in 5:
			frames.add_frame(clip, PlaceholderTexture2D.new())
		tree.add_node(clip, AnimationNodeAnimation.new())
		tree.get_node(clip).animation = clip
	if animator is AnimationMixer:
		animator.add_animation_library("", library)
	animator.set("sprite_frames", frames)
	animator.set("tree_root", tree)
	agent.add_child(animator)
	agent.move_child(animator, 0)
	return animator
