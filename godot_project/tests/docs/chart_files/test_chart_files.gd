extends "res://tests/files/chart_case.gd"
## The examples of docs/chart-files.md.

const FOLDER := "res://tests/docs/chart_files/"


func test_the_quiz_keeps_score_until_time_runs_out() -> void:
	var quiz := preload("quiz.gd").new()
	var machine := prepare(FOLDER + "quiz.json", {}, quiz)
	machine.name = "StateMachine"
	machine.autostart = true
	add_child(quiz)
	check_equal(quiz.text, "Is a tomato a fruit?")
	machine.send_event("answered", true)
	machine.advance(11.0)
	check_equal(quiz.text, "You scored 1.")
	check_equal(actions, [&"show_question", &"show_question", [&"play_sound", "buzzer"], [&"show_score", 1]])


func test_the_door_opens_once_for_each_key() -> void:
	var door := run(FOLDER + "door.scxml")
	check(door.send_event("push"))
	door.advance(2.0)
	check(not door.send_event("push"))
	check_equal([door.current_state, actions], [&"Shut", [[&"play_sound", "creak"]]])


func test_a_machine_is_shared() -> void:
	var agent: Node = load("res://tests/docs/chart_files/share.gd").new()
	var machine := StateMachine.new()
	machine.name = "Machine"
	machine.chart_file = "res://tests/docs/chart_files/door.scxml"
	agent.add_child(machine)
	add_child(agent)
	check(agent.share().begins_with("stateDiagram-v2"))
	check('<state id="Shut">' in FileAccess.get_file_as_string("user://boss.scxml"))
	DirAccess.remove_absolute("user://boss.scxml")
