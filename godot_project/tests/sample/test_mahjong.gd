extends "sample_case.gd"

const FULL_ROUND := &"option_1"
const QUICK_ROUND := &"option_2"

var table: MahjongTable
var machine: StateMachine


func _ready() -> void:
	table = open("res://gallery/mahjong/mahjong.tscn")
	table.random.seed = 1
	machine = table.machine
	machine.auto_advance = false


func test_timers_alone_carry_a_round_to_its_final_state() -> void:
	var states := watch(machine)
	var endings := []
	machine.finished.connect(endings.append.bind(true))
	await tap(FULL_ROUND)
	machine.advance(600.0)
	check_equal(states.slice(0, 6), [&"Start", &"DealerDice", &"SideBets", &"WildDice", &"Deal", &"Drawing"])
	check("YourTurn" in states and "TheirTurn" in states)
	check_equal([machine.current_state, machine.is_running(), endings.size()], [&"End", false, 1])
	var held: int = table.hands.reduce(func(sum, hand): return sum + hand.size(), 0)
	check_equal(held + table.wall.size() + table.discards.size(), 71, "every tile but the one turned up as wild")
	check(MahjongHand.is_winning(table.hands[table.winner], table.wild))
	check_equal(table.score, 3 if table.winner == MahjongTable.YOU else -1)


func test_the_second_file_skips_the_side_bets() -> void:
	var states := watch(machine)
	await tap(QUICK_ROUND)
	machine.advance(6.0)
	check_equal(states.slice(0, 5), [&"Start", &"DealerDice", &"WildDice", &"Deal", &"Drawing"])


func test_only_the_bet_transition_doubles_the_stake() -> void:
	for case in [[&"secondary", 2], [&"drop", 1]]:
		await tap(FULL_ROUND)
		machine.advance(3.0)
		await tap(case[0])
		await tap(&"secondary")
		check_equal([machine.current_state, table.stake], [&"WildDice", case[1]])


func test_you_discard_the_tile_that_you_chose() -> void:
	await tap(QUICK_ROUND)
	machine.advance(9.0)
	check_equal(machine.current_state, &"YourTurn")
	await tap(&"move_left")
	var tile: int = table.hands[0][6]
	check_equal(table.chosen, 6)
	await tap(&"primary")
	check_equal([table.discards[-1], table.hands[0].size(), table.turn], [tile, 7, 1])


func test_an_empty_wall_ends_the_round_with_no_winner() -> void:
	machine.advance(10.5)
	table.wall.clear()
	machine.advance(1.0)
	check_equal([machine.current_state, table.winner, table.score], [&"End", MahjongTable.NOBODY, 0])


func test_a_winning_hand_is_two_sets_and_a_pair() -> void:
	check(MahjongHand.is_winning([2, 0, 1, 9, 9, 9, 4, 4], 17))
	check(MahjongHand.is_winning([7, 8, 17, 9, 9, 9, 4, 4], 17), "the wild tile completes a run")
	check(not MahjongHand.is_winning([7, 8, 9, 12, 12, 12, 4, 4], 17), "a run stays in its suit")
	check(not MahjongHand.is_winning([0, 0, 3, 3, 6, 6, 9, 9], 17), "four pairs")
	check_equal(MahjongHand.weakest([0, 0, 1, 17, 8, 9, 10], 17), 4)
