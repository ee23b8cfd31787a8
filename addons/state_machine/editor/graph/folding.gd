@tool
extends RefCounted
## How much of a chart is shown: the parent that has been entered, and which states in it are folded.

const ALL: int = 1000

## Parents at this level below the entered one, or deeper, are folded unless the user has said otherwise.
var depth: int = ALL

var _entered: Variant = null
var _choices: Dictionary = {}


## The state that can't be left: the machine, or the root of a scene that is a State.
static func top_of(chart: Dictionary) -> int:
	return int(chart.get("partial", false))


## A state's node outlasts a new name or place, so that is what it is known by if it has one.
static func _key(state: Dictionary) -> Variant:
	return state.node if state.node else state.path


## The state whose inside is shown.
func scope_in(chart: Dictionary) -> int:
	var states: Array = chart.get("states", [])
	for index: int in range(1, states.size() - 1):
		if is_same(_key(states[index]), _entered) and states[index + 1].parent == index:
			return index
	return top_of(chart)


func enter(state: Dictionary) -> void:
	_entered = _key(state)


func is_folded(state: Dictionary, level: int) -> bool:
	return _choices.get(_key(state), level >= depth)


func set_folded(state: Dictionary, value: bool) -> void:
	_choices[_key(state)] = value


## Forgets the folds that were set one by one.
func set_all(new_depth: int) -> void:
	_choices.clear()
	depth = new_depth
