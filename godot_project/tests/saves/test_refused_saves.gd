extends "res://tests/kit/chart_case.gd"
## What is no save, another machine's, or too large to be one.

const Slot := preload("res://tests/docs/saves/slot.gd")


func test_another_machines_save_that_shares_an_inactive_name_is_refused():
	run("Idle Patrol Chase")
	machine.change_state("Chase")
	var saved := machine.save_state()
	run("Idle Open Locked")
	machine.blackboard.set_value("key", 1)
	machine.change_state("Open")
	expect_machine_error(["another machine"])
	check_equal(machine.load_state(saved), ERR_INVALID_DATA)
	check_leaves("Open")
	check_equal(machine.blackboard.get_value("key"), 1)


func test_anything_but_a_dictionary_is_invalid_data():
	run("A")
	for saved in [null, 3, "text", [], self]:
		expect_machine_error(["not a save", "cut short"])
		check_equal(machine.load_state(saved), ERR_INVALID_DATA)
		expect_error(["not a save", "save_values()"])
		check_equal(machine.blackboard.load_values(saved), ERR_INVALID_DATA)


func test_the_manuals_example_refuses_a_missing_an_empty_and_a_cut_file():
	run("A")
	var folder := DirAccess.create_temp("slot")
	var path := folder.get_current_dir().path_join("slot.save")
	check_equal(Slot.new().restore(machine, path), ERR_FILE_NOT_FOUND)
	Slot.new().save(machine, path)
	var whole := FileAccess.get_file_as_bytes(path)
	for length in [0, 2, whole.size() - 9]:
		FileAccess.open(path, FileAccess.WRITE).store_buffer(whole.slice(0, length))
		check_equal(Slot.new().restore(machine, path), ERR_INVALID_DATA)


func test_a_value_whose_shared_parts_multiply_is_left_out_with_a_warning():
	run("A")
	machine.blackboard.set_value("grid", _grid(30))
	machine.blackboard.set_value("small", _grid(3))
	expect_warning(["grid", "size limit of 1000000"])
	check_equal(machine.save_state().values, [_grid(3)])


func test_such_a_value_is_neither_loaded_nor_copied_at_a_start():
	build("A")
	machine.initial_values = {grid = _grid(30)}
	expect_warning("size limit")
	begin().blackboard.set_value("grid", 0)
	var saved := machine.save_state()
	saved.values[0] = _grid(30)
	expect_machine_error(["size limit"])
	check_equal(machine.load_state(saved), ERR_INVALID_DATA)


## Cells that each refer to the one on their right and the one below.
func _grid(size) -> Dictionary:
	var below := []
	below.resize(size)
	for row in size:
		var right = null
		for column in size:
			right = {right = right, below = below[column]}
			below[column] = right
	return below.back()
