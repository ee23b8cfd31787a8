@tool
extends RefCounted
## What some tests need that a platform, or an engine with parts left out, may lack. They are then skipped.
##
## It is one list, since a script that names a missing class can't even be loaded.

## For each need, how the `path::name` of each test that has it begins.
const TESTS: Dictionary[String, Array] = {
	"3D nodes":
	[
		"bench/test_workloads.gd::test_the_bosses",
		"rust/test_rust_types.gd::test_one_type_for_two_classes",
		"sample/test_crowd.gd::test_ten_thousand_sheep",
		"sample/test_duel.gd",
		"sample/test_gallery.gd::test_the_menu_reaches_every_scene",
	],
	"ENet": ["sample/test_gallery.gd::test_the_menu_reaches_every_scene", "sample/test_online.gd", "sync/test_enet.gd"],
	"threads": ["machine/test_blackboard_threads.gd", "rules/test_14_threads.gd"],
	"the size of its process": ["bench/test_workloads.gd::test_the_spawns"],
	"other processes": ["rules/test_10_freeing.gd::test_a_scene_change_and_quitting"],
	"a panic that unwinds":
	[
		"rust/test_rust_mishaps.gd::test_a_panic_",
		"rust/test_rust_mishaps.gd::test_a_guard_that_panics",
	],
}


## The first need of a test or a script that is not met here, or "".
static func lacking(id: String) -> String:
	for need: String in TESTS:
		if TESTS[need].any(func(start: String) -> bool: return id.begins_with(start)) and not is_met(need):
			return need
	return ""


static func is_met(need: String) -> bool:
	match need:
		"3D nodes":
			return ClassDB.class_exists("Node3D")
		"ENet":
			return ClassDB.class_exists("ENetMultiplayerPeer") and not OS.has_feature("web")
		"threads":
			return OS.has_feature("threads")
	return not OS.has_feature("web")
