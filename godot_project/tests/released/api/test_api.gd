extends "res://tests/support/test_case.gd"
## What a release gave scripts stays as it is, and more may be added. Never change the two lists beside this file.
##
## It names no class, so that it can run on either zip.

const Members := preload("res://tests/released/api/members.gd")
## Members that take all that they did, and more.
const WIDENED := {"func wait_in_state(seconds: float) -> Signal": "func wait_in_state(seconds: Variant) -> Signal"}


func test_every_released_member_is_unchanged():
	if not OS.is_debug_build():
		skip("a release template knows neither hooks nor the names of arguments")
		return
	var list := "prefixed" if ClassDB.class_exists("GsmStateMachine") else "plain"
	var released: Dictionary = load("res://tests/released/api/%s.json" % list).data
	for named in released:
		var members := Members.of(named)
		for line in released[named]:
			check(WIDENED.get(line, line) in members, "%s has lost `%s`" % [named, line])
