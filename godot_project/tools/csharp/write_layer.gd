extends SceneTree
## What `cargo xtask csharp` runs: writes the generated files into the folder that is its argument.

const Layer := preload("layer.gd")


func _initialize() -> void:
	var files := Layer.files()
	for file: String in files:
		FileAccess.open(OS.get_cmdline_user_args()[0].path_join(file), FileAccess.WRITE).store_string(files[file])
	quit()
