extends "res://tests/saves/busy_case.gd"
## What version 1 wrote is read for ever. Never change the files in version_1/, nor the bytes here.

const SYNC_BYTES := "011d8fccfb09000d00"


func test_a_save():
	begin(build_busy())
	check_equal(machine.load_state(_read("machine")), OK)
	check_busy_future(7.0)


func test_a_blackboard_save():
	run("A")
	var board := machine.blackboard
	check_equal(board.load_values(_read("blackboard")), OK)
	machine.advance(2.74)
	check_equal([board.get_value("gold"), board.get_value("seen")], [7.0, "wolf"])
	machine.advance(0.01)
	check_equal(board.keys(), [&"gold"])


func test_sync_bytes():
	begin(build_busy())
	machine.change_state("Aim")
	check_equal(machine.sync_state.hex_encode(), SYNC_BYTES)
	begin(build_busy()).set_multiplayer_authority(2)
	machine.sync_state = SYNC_BYTES.hex_decode()
	check_leaves("Walk Aim")


func test_a_scene():
	machine = begin(load("res://tests/saves/version_1/scene.tscn").instantiate().get_node("Machine"))
	check_equal([machine.auto_advance, machine.renamed_states], [false, {"Guarding": "Post"}])
	check_equal(state("Shallow").state_kind, State.KIND_SHALLOW_HISTORY)
	check_equal(state("Deep").state_kind, State.KIND_DEEP_HISTORY)
	check_leaves("Standing")
	machine.send_event("alarm")
	machine.advance(1.49)
	check_leaves("Walking Aiming")
	machine.advance(0.01)
	check_leaves("Walking Resting")
	machine.start()
	machine.send_event("retire")
	machine.send_event("alarm")
	check_equal([machine.current_state, machine.is_running()], [&"Gone", false])


func _read(file) -> Dictionary:
	return load("res://tests/saves/version_1/%s.json" % file).data.duplicate(true)
