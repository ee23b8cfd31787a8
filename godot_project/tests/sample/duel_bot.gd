extends Replay
## Plays the duel on the keyboard, with a person's reaction time and lapses, and writes down its keys.

const Keys := preload("duel_keys.gd")

## It does not see the danger of one move in this many.
var lapse_every := 5
var words: PackedStringArray = []

var _moves_seen := 0
var _hero: DuelHero
var _moves: Array


func fight(hero: DuelHero) -> void:
	_hero = hero
	_moves = hero.rival.find_children("*", "State").filter(func(state): return state is DuelMove)
	for move in _moves:
		move.entered.connect(func(): _moves_seen += 1)
	await ticked
	while hero.health > 0 and hero.rival.health > 0:
		words.append(_choose())
		_hold(Keys.actions(words[-1]))
		for tick in Keys.BEAT:
			await ticked
	_hold([])


func _choose() -> String:
	var seconds := _seconds_to_blow()
	if seconds < 0.2:
		return _towards(_hero.aim.cross(Vector3.UP)) + "k"
	if seconds < 0.55:
		return "."
	# Backing off now and then draws out the moves that need room.
	if words.size() % 160 > 125:
		return _towards(-_hero.aim - _hero.position * 0.08 + _hero.aim.cross(Vector3.UP) * 0.5)
	var word := _towards(_hero.aim) if _hero.distance > 2.2 else ""
	if _hero.distance < 3.2 and words.size() % 2 == 0:
		word += "j"
	return word if word else "."


func _seconds_to_blow() -> float:
	for move: DuelMove in _moves:
		var wind_up: State = move.get_node("WindUp")
		if wind_up.is_active() and _moves_seen % lapse_every != 0 and (move.dash > 0.0 or move.covers(_hero.position)):
			return move.wind_up - wind_up.time_in_state
	return INF


func _towards(direction: Vector3) -> String:
	var way := (direction.normalized() * 1.3).round()
	return ["w", "", "s"][int(way.z) + 1] + ["a", "", "d"][int(way.x) + 1]
