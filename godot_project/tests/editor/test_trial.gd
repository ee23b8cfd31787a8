@tool
extends "editor_case.gd"
## A chart is tried in the panel.

const AGENT := """@tool
extends Node2D
@export var stamina := 0
var calls := []
var height: float:
	get:
		calls.append("height")
		return 0.0
func is_on_floor():
	calls.append("is_on_floor")
	return true
"""
const CHART := {
	"Idle": {},
	"Idle/ToJump": {"target": "Jump", "event": "jump", "guard": "stamina > 0 and is_on_floor()"},
	"Idle/ToHurt": {"target": "Hurt", "event": "hit", "guard": "event_data.power > 2"},
	"Jump": {},
	"Jump/ToIdle": {"target": "Idle", "delay": 30.0},
	"Hurt": {},
	"Hurt/ToIdle": {"target": "Idle", "event": "done"},
	"ToDead": {"target": "Dead", "guard": "height < -5 or rival.health > 9"},
	"Dead": {"state_kind": State.KIND_FINAL},
}

var _trial: Control:
	get:
		return panel.trial


func _press(tooltip: String) -> void:
	await press_button(view.get_menu_hbox().get_children().filter(func(it): return tooltip in it.tooltip_text).front())


func _click_event(event: String) -> void:
	await press_button(_trial.event_buttons.get_children().filter(func(it): return it.text == event).front())


func _set_value(key: String, text: String) -> void:
	var row: TreeItem = _trial.values.get_root().get_children().filter(func(it): return it.get_text(0) == key).front()
	_trial.values.submit(row.get_metadata(0), text)


func _latest() -> String:
	return rows(_trial.timeline)[0][1]


func test_events_values_and_time_drive_it_with_no_script_and_no_change() -> void:
	var state := load(write("gd", '@tool\nextends State\nfunc _enter():\n\towner.calls.append("_enter")'))
	await open(build(CHART.merged({"..": {"script": load(write("gd", AGENT))}, "Jump": {"script": state}}, true)))
	var before := save()
	await _press("Try the chart")
	check_equal(lit(), ["Idle"])
	var first := [["height", "0.0"], ["is_on_floor()", "false"], ["rival.health", "0.0"], ["stamina", "0"]]
	check_equal(rows(_trial.values), first)
	root.calls.clear()
	await _press("Start again")
	await _click_event("jump")
	check("is false (stamina = 0, is_on_floor() = false)" in _latest(), _latest())
	_set_value("stamina", "3")
	_set_value("is_on_floor()", "true")
	await _click_event("jump")
	await _press("one second")
	check_equal([lit(), rows(_trial.timers)], [["Jump"], [["29.0 s", "Jump → Idle"]]])
	await _press("next timer")
	check_equal(rows(_trial.timeline)[0], ["30.00 s", "Jump → Idle\nafter 30 s"])
	_trial.event_field.text = "hit"
	_trial.data_field.text = '{"power": 3}'
	_trial.event_field.text_submitted.emit("")
	check_equal(lit(), ["Hurt"])
	await _click_event("done")
	check_equal(lit(), ["Idle"])
	_set_value("rival.health", "10")
	check_equal(_latest(), "Finish: Dead")
	_set_value("rival.health", "0")
	await _press("Start again")
	check_equal([lit(), rows(_trial.values)[3]], [["Idle"], ["stamina", "3"]])
	check_equal(root.calls, [])
	await _press("End the trial")
	check_equal([_trial.visible, history().get_history_count(), root.stamina], [false, 0, 0])
	check_equal(save(), before)


func test_each_copy_of_a_part_has_its_own_exports() -> void:
	await open("res://gallery/duel/boss.tscn")
	await _press("Try the chart")
	var values := rows(_trial.values)
	check(["Fight/Calm/Sweep.wind_up", "0.75"] in values and ["Fight/Enraged/Sweep.wind_up", "0.55"] in values)
	check(["health", str(root.get("max_health"))] in values, str(values))
	_set_value("rival.health", "100")
	_set_value("distance", "20")
	for second in 2:
		await _press("one second")
	await _press("next timer")
	check_equal(_trial.position_label.text, "2.90 s · Fight › Calm › Charge › Strike")
	await close()
	check(not _trial.visible)


func test_a_files_actions_run_on_the_trials_values_and_time_can_play() -> void:
	var lines := [
		'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0"><datamodel><data id="n" expr="1"/></datamodel>',
		'<state id="A"><onentry><assign location="n" expr="n + 1"/><send event="ring" delay="50ms"/></onentry>',
		'<transition event="ring" cond="n == 2" target="B"/></state><state id="B"/></scxml>',
	]
	await open(build({".": {"chart_file": write("scxml", "\n".join(lines))}}))
	await _press("Try the chart")
	check_equal([lit(), rows(_trial.values)], [["A"], [["n", "2"]]])
	await _press("Let time pass")
	await until(func(): return lit() == ["B"], "the clock runs")
	await close()


func test_a_chart_with_an_error_is_not_tried() -> void:
	await open(build({"A": {}, "A/ToA": {"target": "A", "event": "go", "guard": "1 +"}}))
	await _press("Try the chart")
	check(not _trial.visible and panel.view.visible)
