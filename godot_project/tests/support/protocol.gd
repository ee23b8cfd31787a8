@tool
extends RefCounted
## What the tests tell xtask, which judges them. It uses the error stream, to keep its order among Godot's errors.


static func report(kind: String, value: Variant = null) -> void:
	printerr("@test ", JSON.stringify({kind: value}))
