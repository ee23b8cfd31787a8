extends RefCounted
## Recorded fights. Each word is the keys held for one beat: w, a, s and d move, j attacks, k dodges, and "." is none.

const BEAT := 6
const SEED := 1
const ACTIONS := {
	"w": &"move_up", "a": &"move_left", "s": &"move_down", "d": &"move_right", "j": &"attack", "k": &"dodge"
}

const WIN := """
.
"""

const LOSS := """
.
"""


## The steps that Replay plays.
static func steps(words: String) -> Array:
	var all := []
	for word in words.replace("\n", " ").split(" ", false):
		all.append([BEAT] + actions(word))
	return all


static func actions(word: String) -> Array:
	return Array(word.split()).filter(ACTIONS.has).map(ACTIONS.get)
