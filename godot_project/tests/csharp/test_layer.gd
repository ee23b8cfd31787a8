extends "res://tests/support/test_case.gd"
## The C# layer is what the classes are now. `cargo xtask test --csharp` compiles and runs it.

const FOLDER := "res://addons/state_machine/csharp/generated"


func test_the_generated_files_are_up_to_date():
	if not OS.has_feature("editor") or not DirAccess.dir_exists_absolute("res://../rust"):
		skip("the layer is written from the checkout's help pages")
		return
	var files = load("res://tools/csharp/layer.gd").files()
	check_equal(DirAccess.get_files_at(FOLDER).size(), files.size())
	for file in files:
		check(FileAccess.get_file_as_string(FOLDER.path_join(file)) == files[file], "run `cargo xtask csharp`: " + file)
