@tool
extends "editor_case.gd"
## A game is launched from the editor, and all is read from the debugger's tab.

const Breakpoints := preload("res://addons/state_machine/editor/debugger/breakpoints.gd")
const CROWD := """
func _ready():
	for index in 10_000:
		var machine := StateMachine.new()
		machine.name = "Extra%d" % index
		var state := State.new()
		state.name = "Idle"
		machine.add_child(state)
		add_child(machine)
"""
const CHART := {
	".": {"initial_values": {"stamina": 0, "motto": '[b]"走る"'}},
	"Ground": {},
	"Ground/Idle": {},
	"Ground/Idle/ToAir": {"target": "Air", "event": "jump", "guard": "stamina > 0"},
	"Air": {},
	"Air/ToGround": {"target": "Ground", "delay": 600.0},
}
const HURT := """func _enter():
	blackboard.set_value("stamina", 9)
func _physics_update(_delta):
	change_state("Hurt")
	change_state("Rest", 7)
"""
const HITTER := """func _ready():
	await get_tree().process_frame
	$Machine.send_event("hit", 3)
"""
const BOMBER := """func _ready():
	await get_tree().process_frame
	$Machine.send_event_after(0.1, "boom")
	await $Machine/Lit.exited
	$Machine/Gone/ToLit.delay = 900.0
"""
const ROBOTICIST := """func _enter_tree():
	$Machine.agent = Robot.new()
	add_child($Machine.agent)
func _ready():
	await get_tree().process_frame
	$Machine.send_event("go", "Parked")
"""

var _tab: Control
var _monitor: Control


func _play(scene: String) -> void:
	ProjectSettings.set_setting("editor/run/main_run_args", "--headless --max-fps 30")
	await process_frames(2)
	# A free port, in case another editor is open.
	var probe := TCPServer.new()
	probe.listen(0, "127.0.0.1")
	EditorInterface.get_editor_settings().set_setting("network/debug/remote_port", probe.get_local_port())
	probe.stop()
	EditorInterface.play_custom_scene(scene)
	_tab = EditorInterface.get_base_control().find_child("State Machines", true, false)
	_monitor = _tab.monitor


func _lit() -> Array:
	return lit(_monitor.view)


func _send(event: String, outcome: String) -> void:
	_monitor.event_field.text = event
	_monitor.event_field.text_submitted.emit(event)
	await until(func(): return outcome in rows(_monitor.timeline)[0][1], outcome)


func _search(text: String, count: int) -> void:
	_tab.search.text = text
	_tab.search.text_changed.emit(text)
	await until(func(): return _tab.machines.item_count == count, "%d machines match" % count)


func test_a_game_with_ten_thousand_machines_is_watched_and_driven() -> void:
	allow_seconds(120)
	await close()
	await _play(build(CHART.merged({"..": {"script": script(CROWD, "Node2D")}})))
	if await until(func(): return _lit() == ["Ground", "Idle"], "the first machine is watched with no set-up"):
		await _drive()
	EditorInterface.stop_playing_scene()
	await process_frames(3)
	check(not _monitor.event_field.editable)


func _drive() -> void:
	check_equal(arrows(_monitor.view), ["Idle -> Air: jump [stamina > 0]", "Air -> Ground: after 600 s"])
	check_equal(rows(_monitor.values), [["motto", '[b]"走る"'], ["stamina", "0"]])
	await _send("jmup", 'Did you mean "jump"?')
	await _send("jump", "is false (stamina = 0)")

	_monitor.values.submit(_monitor.values.get_root().get_child(1).get_metadata(0), "2 + 3")
	await until(func(): return rows(_monitor.values)[1][1] == "5", "the value is edited")
	await _send("jump", 'Idle → Air on "jump"')
	await until(func(): return _lit() == ["Air"], "the new state is lit")
	check_equal(rows(_monitor.timers).map(func(row): return row[1]), ["Air → Ground"])
	_monitor.force_state(box("Idle", _monitor.view).state)
	await until(func(): return _lit() == ["Ground", "Idle"], "the state is forced")

	await _search("extra", 200)
	await _search("extra9999", 1)
	_tab.machines.item_selected.emit(0)
	await until(func(): return _monitor.view.picture.boxes.size() == 1 and _lit().size() == 1, "another is watched")


func _stops(remark: String) -> bool:
	var has_stopped := await until(func(): return _monitor.remark == remark, remark)
	# Two answers later, the editor has asked all that it will about this stop's stack.
	await _search("no such machine", 0)
	await _search("", 1)
	return has_stopped


func test_steps_have_causes_stop_at_breakpoints_and_are_rewound_after_the_game() -> void:
	allow_seconds(120)
	var parts := {
		"..": {"script": script(HITTER, "Node2D")},
		".": {"initial_values": {"stamina": 2}},
		"Idle": {},
		"Idle/ToHurt": {"target": "Hurt", "event": "hit", "guard": "event_data > stamina"},
		"Hurt": {"script": script(HURT)},
		"Rest": {},
		"Rest/ToIdle": {"target": "Idle", "delay": 0.25},
	}
	await open(build(parts))
	await choose(spot("Rest"), "Break on Entering")
	await choose(view.to_view(view.picture.arrows[0].rect).get_center(), "Break on Firing")
	await _play(root.scene_file_path)
	if await _stops("About to take a transition from Idle"):
		await until(func(): return _lit() == ["Idle"], "the step has not been taken")
		Breakpoints.toggle(view.picture.chart, "exit /Rest")
		for remark in ["About to enter Rest", "About to exit Rest"]:
			_tab.continue_button.pressed.emit()
			await _stops(remark)
		_tab.continue_button.pressed.emit()
		await until(func(): return _lit() == ["Idle"], "the game goes on")
	EditorInterface.stop_playing_scene()
	Breakpoints.set_in(view.picture.chart, [])
	await process_frames(3)
	var files := ["..", "Hurt"].map(func(path): return parts[path].script.resource_path.get_file())
	var expected := [
		"Rest → Idle\nafter 0.25 s",
		"Hurt → Rest with 7\nasked by %s:6, in _physics_update" % files[1],
		'Idle → Hurt on "hit" with 3\n[event_data > stamina] with event_data = 3, stamina = 2',
		"Start: Idle",
	]
	if Engine.has_method("capture_script_backtraces"):
		expected[2] += "\nsent by %s:4, in _ready" % files[0]
	else:
		expected[1] = "Hurt → Rest with 7"
	check_equal(rows(_monitor.timeline).map(func(row): return row[1]), expected)
	var frames := rows(_monitor.timeline).map(func(row): return int(row[0].get_slice("#", 1)))
	check(frames[0] > frames[3], str(frames))
	for past in [[2, "Hurt", "2"], [1, "Rest", "9"], [3, "Idle", "2"]]:
		_monitor.timeline.get_root().get_child(past[0]).select(0)
		check_equal([_lit(), rows(_monitor.values)], [[past[1]], [["stamina", past[2]]]])
	_monitor.now_button.pressed.emit()
	check_equal([_monitor.position_label.text, rows(_monitor.values)], ["Game ended · Idle", [["stamina", "9"]]])


func test_a_timers_event_names_its_line_and_a_changed_delay_is_drawn() -> void:
	allow_seconds(120)
	await close()
	var agent := script(BOMBER, "Node2D")
	var parts := {"..": {"script": agent}, "Lit": {}, "Lit/ToGone": {"target": "Gone", "event": "boom"}, "Gone": {}}
	await _play(build(parts.merged({"Gone/ToLit": {"target": "Lit", "delay": 600.0}})))
	await until(func(): return "Gone -> Lit: after 900 s" in arrows(_monitor.view), "the new delay is drawn")
	EditorInterface.stop_playing_scene()
	await process_frames(3)
	var cause := 'Lit → Gone on "boom"\nsent by a timer'
	if Engine.has_method("capture_script_backtraces"):
		cause += " from %s:4, in _ready" % agent.resource_path.get_file()
	check_equal(rows(_monitor.timeline)[0][1], cause)


func test_a_rust_states_request_names_its_type() -> void:
	allow_seconds(120)
	await close()
	await _play(build({"..": {"script": script(ROBOTICIST, "Node2D")}, "On": {"rust_type": "Boot"}, "Parked": {}}))
	await until(func(): return _lit() == ["Parked"], "the step is taken")
	EditorInterface.stop_playing_scene()
	await process_frames(3)
	check_equal(rows(_monitor.timeline)[0][1], "On → Parked\nasked by the Rust state Boot")
