@tool
extends "editor_case.gd"
## A game is launched from the editor, and all is read from the debugger's tab.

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

var _tab: Control


func _rows(table: Tree) -> Array:
	return table.get_root().get_children().map(func(row): return [row.get_text(0), row.get_text(1)])


func _lit() -> Array:
	var lit: Array = _tab.view.picture.boxes.filter(func(found): return found.state in _tab.view.canvas.active)
	return lit.map(func(found): return found.title)


func _send(event: String, outcome: String) -> void:
	_tab.event_field.text = event
	_tab.event_field.text_submitted.emit(event)
	await until(func(): return outcome in _rows(_tab.timeline)[0][1], outcome)


func _search(text: String, count: int) -> void:
	_tab.search.text = text
	_tab.search.text_changed.emit(text)
	await until(func(): return _tab.machines.item_count == count, "%d machines match" % count)


func test_a_game_with_ten_thousand_machines_is_watched_and_driven() -> void:
	allow_seconds(120)
	await close()
	var scene := build(CHART.merged({"..": {"script": script(CROWD, "Node2D")}}))
	ProjectSettings.set_setting("editor/run/main_run_args", "--headless --max-fps 30")
	await process_frames(2)
	# A free port, in case another editor is open.
	var probe := TCPServer.new()
	probe.listen(0, "127.0.0.1")
	EditorInterface.get_editor_settings().set_setting("network/debug/remote_port", probe.get_local_port())
	probe.stop()
	EditorInterface.play_custom_scene(scene)
	_tab = EditorInterface.get_base_control().find_child("State Machines", true, false)
	if await until(func(): return _lit() == ["Ground", "Idle"], "the first machine is watched with no set-up"):
		await _drive()
	EditorInterface.stop_playing_scene()
	await process_frames(3)
	check(not _tab.event_field.editable)


func _drive() -> void:
	check_equal(arrows(_tab.view), ["Idle -> Air: jump [stamina > 0]", "Air -> Ground: after 600 s"])
	check_equal(_rows(_tab.values), [["motto", '[b]"走る"'], ["stamina", "0"]])
	await _send("jmup", 'Did you mean "jump"?')
	await _send("jump", "is false (stamina = 0)")

	_tab.values.submit(_tab.values.get_root().get_child(1).get_metadata(0), "2 + 3")
	await until(func(): return _rows(_tab.values)[1][1] == "5", "the value is edited")
	await _send("jump", 'Idle → Air on "jump"')
	await until(func(): return _lit() == ["Air"], "the new state is lit")
	check_equal(_rows(_tab.timers).map(func(row): return row[1]), ["Air → Ground"])
	_tab.force_state(box("Idle", _tab.view).state)
	await until(func(): return _lit() == ["Ground", "Idle"], "the state is forced")

	await _search("extra", 200)
	await _search("extra9999", 1)
	_tab.machines.item_selected.emit(0)
	await until(func(): return _tab.view.picture.boxes.size() == 1 and _lit().size() == 1, "another is watched")
