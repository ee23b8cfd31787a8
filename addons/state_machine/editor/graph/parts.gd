@tool
extends RefCounted
## The boxes and arrows that a picture is made of.

## OUTSIDE stands for a state beyond the parent that has been entered.
enum Role { STATE, ANY_STATE, START, OUTSIDE }

const Style := preload("style.gd")
const TextBlock := preload("text_block.gd")


## Something that can be pointed at.
class Part:
	## The state's or the transition's entry in the chart.
	var entry: Dictionary = {}
	var text: TextBlock
	var details: PackedStringArray = []
	var ink := Style.Ink.PLAIN
	## The outline of a box, or an arrow's label.
	var rect := Rect2()
	## What the debugger calls each breakpoint that it can have.
	var breakpoint_names: PackedStringArray = []

	func node() -> Node:
		return instance_from_id(entry.get("node", 0)) as Node

	func mark_problems(of: Dictionary) -> void:
		details.append_array(of.errors + of.warnings)
		if not of.errors.is_empty():
			ink = Style.Ink.ERROR
		elif not of.warnings.is_empty() and ink != Style.Ink.ERROR:
			ink = Style.Ink.WARNING


class Box:
	extends Part
	var index: int
	var state: int = -1
	var role := Role.STATE
	var parent: Box
	var depth: int = 0
	var title: String = ""
	var kind: int = State.KIND_NORMAL
	var parent_kind: int = State.KIND_NORMAL
	var is_initial: bool = false
	## No box is drawn in it.
	var is_leaf: bool = true
	## How many states are folded away in it.
	var hidden_count: int = 0
	var pin := Vector2i.ZERO

	func is_within(other: Box) -> bool:
		return self == other or (parent != null and parent.is_within(other))

	func is_region() -> bool:
		return parent_kind == State.KIND_PARALLEL and kind <= State.KIND_PARALLEL

	func is_folded() -> bool:
		return hidden_count > 0

	func has_children() -> bool:
		return is_folded() or not is_leaf


class Arrow:
	extends Part
	var from: Box
	var to: Box
	## The transitions that it stands for. Those that a fold makes alike share one arrow.
	var transitions: PackedInt32Array = []
	var points: PackedVector2Array
	## If it is written in its source's box and not drawn, its first line there, and the line after its last.
	var lines := Vector2i.ZERO
	var is_listed: bool = false

	## Whether it stands for a call in a script.
	func is_scripted() -> bool:
		return entry.has("call")
