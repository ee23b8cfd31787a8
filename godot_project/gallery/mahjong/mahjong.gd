class_name MahjongTable
extends Node2D
## Does what the chart file asks, and tells it what happened. Nothing here knows the order of a round.

const SEATS: Array[String] = ["You", "Hare", "Owl", "Badger"]
const YOU := 0
const NOBODY := -1

var random := RandomNumberGenerator.new()
var wall: Array[int] = []
var hands: Array[Array] = []
var discards: Array[int] = []
var dice: Array[int] = []
var dealer := NOBODY
var turn := NOBODY
var winner := NOBODY
var wild := -1
var chosen := 0
var stake := 1
var score := 0

@onready var machine: StateMachine = $StateMachine
@onready var _message: Label = %Message


func _process(_delta: float) -> void:
	if machine.is_in_state(&"YourTurn"):
		var step := int(Input.is_action_just_pressed(&"move_right")) - int(Input.is_action_just_pressed(&"move_left"))
		chosen = posmod(chosen + step, hands[YOU].size())


func play_round(chart_file: String) -> void:
	machine.stop()
	machine.chart_file = chart_file
	machine.start()


## Each action that a file may name is a method below.
func _on_action_requested(action: StringName, data: Variant) -> void:
	callv("_" + action, [] if data == null else [data])


func _say(text: String) -> void:
	_message.text = text


func _shuffle() -> void:
	wall.clear()
	for tile in MahjongHand.KINDS * 4:
		wall.insert(random.randi_range(0, wall.size()), tile % MahjongHand.KINDS)
	hands = [[], [], [], []]
	discards.clear()
	dice.clear()
	dealer = NOBODY
	turn = NOBODY
	winner = NOBODY
	wild = -1
	stake = 1
	_say("Shuffling the tiles")


func _roll_for_dealer() -> void:
	dealer = _roll() % SEATS.size()
	_say("The dice choose the dealer: " + SEATS[dealer])


func _place_bet() -> void:
	stake *= 2


func _roll_for_wild() -> void:
	wild = wall.pop_at(_roll())
	_say("The dice choose the wild tile")


func _deal() -> void:
	for hand in hands:
		for tile in MahjongHand.SIZE:
			hand.append(wall.pop_back())
		hand.sort()
	dice.clear()
	turn = dealer
	_say("Dealing")


func _draw_tile() -> void:
	if wall.is_empty():
		machine.send_event(&"wall_empty")
		return
	hands[turn].append(wall.pop_back())
	chosen = MahjongHand.SIZE
	if MahjongHand.is_winning(hands[turn], wild):
		winner = turn
		machine.send_event(&"mahjong")
	else:
		_say("Your turn: discard a tile" if turn == YOU else SEATS[turn] + " is thinking")
		machine.send_event(&"drawn")


func _discard() -> void:
	var hand := hands[turn]
	discards.append(hand.pop_at(chosen if turn == YOU else MahjongHand.weakest(hand, wild)))
	hand.sort()
	turn = (turn + 1) % SEATS.size()


func _settle() -> void:
	if winner == NOBODY:
		_say("The wall is empty, and nobody wins")
		return
	hands[winner].sort()
	score += 3 * stake if winner == YOU else -stake
	_say("Mahjong! You win" if winner == YOU else "Mahjong! %s wins" % SEATS[winner])


func _roll() -> int:
	dice = [random.randi_range(1, 6), random.randi_range(1, 6)]
	return dice[0] + dice[1]
