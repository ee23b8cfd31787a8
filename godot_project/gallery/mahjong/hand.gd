class_name MahjongHand
## The rules of a small mahjong: two suits, and hands of seven. Tiles 0 to 8 are dots, and 9 to 17 are bamboo.

const SUIT_SIZE := 9
const KINDS := 2 * SUIT_SIZE
const SIZE := 7
const PAIR: Array[int] = [0, 0]
## Each set, as offsets from one of its tiles.
const SETS: Array[Array] = [[0, 0, 0], [0, 1, 2], [-1, 0, 1], [-2, -1, 0]]


## Whether the tiles make sets and one pair.
static func is_winning(tiles: Array, wild: int) -> bool:
	var plain := tiles.filter(func(tile: int) -> bool: return tile != wild)
	return _can_group(plain, tiles.count(wild), true)


## The index of the tile that has the least to do with the others.
static func weakest(tiles: Array, wild: int) -> int:
	var uses: Array[int] = []
	for tile: int in tiles:
		var is_near := func(other: int) -> bool: return absi(other - tile) <= 2 and _in_suit(tile, other - tile)
		uses.append(tiles.size() + 1 if tile == wild else tiles.filter(is_near).size())
	return uses.find(uses.min())


static func _can_group(tiles: Array, wilds: int, needs_pair: bool) -> bool:
	if tiles.is_empty():
		return true
	var first: int = tiles[0]
	for shape: Array in SETS + [PAIR] if needs_pair else SETS:
		if not _in_suit(first, shape[0]) or not _in_suit(first, shape[-1]):
			continue
		var rest := tiles.duplicate()
		for offset: int in shape:
			rest.erase(first + offset)
		var missing := shape.size() - (tiles.size() - rest.size())
		if missing <= wilds and _can_group(rest, wilds - missing, needs_pair and shape != PAIR):
			return true
	return false


static func _in_suit(tile: int, offset: int) -> bool:
	var rank := tile % SUIT_SIZE + offset
	return rank >= 0 and rank < SUIT_SIZE
