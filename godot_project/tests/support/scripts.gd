@tool
extends RefCounted
## Finds and compiles scripts, for the checks that cover all of them.


## Like the editor, it leaves out folders that hold a `.gdignore`.
static func under(folder: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return paths
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		paths.append_array(under(folder.path_join(child)))
	return paths


## Godot prints what is wrong with the script.
static func compile(path: String) -> Error:
	var script: GDScript = load(path)
	return OK if script != null and script.get_instance_base_type() != &"" else ERR_COMPILATION_FAILED
