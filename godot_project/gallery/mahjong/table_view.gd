extends Node2D
## Draws what is on the table.

const FACES := preload("art/tiles.svg")
const BACK := preload("art/tile_back.svg")
const DICE := preload("art/dice.svg")
const TILE := Vector2(120.0, 172.0)
const DIE := Vector2(96.0, 96.0)
const CENTRE := Vector2(495.0, 363.0)
const HANDS: Array[Vector2] = [Vector2(495, 582), Vector2(895, 375), Vector2(495, 180), Vector2(95, 375)]
const NAMES: Array[Vector2] = [Vector2(160, 590), Vector2(820, 380), Vector2(495, 232), Vector2(172, 380)]
const DISCARDS_PER_ROW := 12
## The discards begin just below this seat's name.
const TOP_SEAT := 2

@onready var _table: MahjongTable = get_parent()


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	for seat in _table.hands.size():
		_draw_hand(seat)
		_draw_text(MahjongTable.SEATS[seat], NAMES[seat], &"Title" if seat == _table.turn else &"Label")
		if seat == _table.dealer:
			_draw_text("(dealer)", NAMES[seat] + (Vector2(62.0, 0.0) if seat == TOP_SEAT else Vector2(0.0, 22.0)))
	for index in _table.discards.size():
		var cell := Vector2(index % DISCARDS_PER_ROW, floori(float(index) / DISCARDS_PER_ROW))
		_draw_tile(_table.discards[index], CENTRE + (cell - Vector2(6.5, 1.5)) * Vector2(35.0, 51.0), 0.28)
	if _table.wild >= 0:
		_draw_text("Wild", CENTRE + Vector2(220.0, -72.0))
		_draw_tile(_table.wild, CENTRE + Vector2(220.0, -22.0), 0.42)
	_draw_text("%d left" % _table.wall.size(), CENTRE + Vector2(220.0, 90.0))
	_draw_text("Stake %d" % _table.stake, Vector2(845.0, 578.0))
	_draw_text("Score %d" % _table.score, Vector2(845.0, 602.0))
	for index in _table.dice.size():
		draw_set_transform(CENTRE + Vector2(index * 76.0 - 38.0, 0.0), _table.dice[index] - index, Vector2.ONE * 0.6)
		draw_texture_rect_region(DICE, Rect2(-DIE / 2.0, DIE), Rect2(DIE * Vector2(_table.dice[index] - 1, 0), DIE))


func _draw_hand(seat: int) -> void:
	var hand := _table.hands[seat]
	var is_yours := seat == MahjongTable.YOU
	var size := 0.5 if is_yours else 0.28
	var angle := PI / 2.0 if seat % 2 == 1 else 0.0
	for index in hand.size():
		var at := HANDS[seat] + Vector2((index - 3.5) * TILE.x * size, 0.0).rotated(angle)
		if is_yours and index == _table.chosen and _table.machine.is_in_state(&"YourTurn"):
			at.y -= 14.0
		_draw_tile(hand[index] if is_yours or seat == _table.winner else -1, at, size, angle)


## A negative tile lies face down.
func _draw_tile(tile: int, at: Vector2, size: float, angle := 0.0) -> void:
	draw_set_transform(at, angle, Vector2.ONE * size)
	if tile < 0:
		draw_texture(BACK, -TILE / 2.0)
	else:
		var cell := Vector2(tile % MahjongHand.SUIT_SIZE, floori(float(tile) / MahjongHand.SUIT_SIZE))
		var tint := Color(1.0, 0.85, 0.5) if tile == _table.wild else Color.WHITE
		draw_texture_rect_region(FACES, Rect2(-TILE / 2.0, TILE), Rect2(cell * TILE, TILE), tint)


func _draw_text(text: String, at: Vector2, theme_type := &"Label") -> void:
	var color := ThemeDB.get_project_theme().get_color(&"font_color", theme_type)
	draw_set_transform(at)
	draw_string(ThemeDB.fallback_font, Vector2(-70.0, 0.0), text, HORIZONTAL_ALIGNMENT_CENTER, 140.0, 16, color)
