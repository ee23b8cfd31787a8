@tool
extends RefCounted
## What the tests tell xtask, which judges them. It goes to the error stream, to keep its order among the engine's errors.


static func report(kind: String, value: Variant = null) -> void:
	printerr("@test ", JSON.stringify({kind: value}))
