extends RefCounted
## Recorded fights. Each word is the keys held for one beat: w, a, s and d move, j attacks, k dodges, and "." is none.

const BEAT := 6
const SEED := 6
const ACTIONS := {
	"w": &"move_up", "a": &"move_left", "s": &"move_down", "d": &"move_right", "j": &"attack", "k": &"dodge"
}

const WIN := """
wd wd d wd d wd d wd dj d dj wd dj wd j . j . j . j . j . . . . sk sdk wd wd w wd w wd w wdj wd j . j . j . j . j . j
. . . sdk dk w w w wa wa w waj w waj w j . j . j . j . . . . . wdk wdk aj a a a a a aj a aj a j . j . j . j . j . . .
. wk wak sa sa sa s sa s sa sj . j . j . j . j . j . j . j . wa wa wa wa wa wa wa wa wa wa wa a a a a a a a a a a a a
a sa sa sa sa sa sa sa . . . . sk sk d d wd wd w w w wj w wj w j . j . j . j . j . j . j . j . j . j . j . j . . . .
sdk dk w w w wa w wa w waj wa j . j . j . j . j . j . j . j . j . . . . . dk wdk wa wa a wa a wa . . . wk wk a sa sa
sa sa j . j . j . j . j . j . j . j sa saj sa sa sa sa sa j . j . j . j . j . j . wd wd wd wd wd wd wd wd wd wd wd wd
wd wd wd wd . . . . wk wk wd wd wd wd wd wd d d d d . . . wk wk a a sa j . j . j . j . j . j . . . wk wk j . j . j . j
. j . j . j . j . j . j . j . j . j . . . . wk wk . j . j . j . . . . wk wk . j . j . j . j . j . j . j . . . wk wk j
. j . j . . . . . wk wk j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . d d d d d d sd sd sd sd sd sd . .
. wdk wdk sd sd d wd w wa wa wa wa wa wa wa a a a . . . . sak sak sd d d d d d d d dj . . . sk sk wdj wd wd wd wd wd .
. . . sdk dk w w w w wj w wj w wj . j . j
"""

const LOSS := """
wd wd d wd d wd d wd dj d dj wd dj wd j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . j .
j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . dj d dj d wd d wd d wdj d wdj d wdj d j . j . j .
j . j . j . j . j . j . j . j wd wdj wd sa sa sa sa sa sa sa sa s s s s s s s s s s s s s s sd sd d d d wd wd wd wd wd
wd wd a a a a a a a a aj a j . j . j . j . j . j . j . j . j . j . j . j . aj a aj a a a a a aj a aj a aj a j . j . j
. j . j . j . j . j . j . j . aj a a a a a aj sa j . j . j . j . j . j . j . j . j . j . j . j . j . j . j . j .
"""


## The steps that Replay plays.
static func steps(words: String) -> Array:
	var all := []
	for word in words.replace("\n", " ").split(" ", false):
		all.append([BEAT] + actions(word))
	return all


static func actions(word: String) -> Array:
	return ACTIONS.keys().filter(func(key): return key in word).map(func(key): return ACTIONS[key])
