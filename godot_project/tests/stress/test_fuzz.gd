extends "res://tests/saves/busy_case.gd"
## Mutated saves and sync bytes. One that is refused changes nothing, and one that is taken leaves a working machine.
## STRESS_SECONDS makes each test go on for that long.

const Settings := preload("res://tests/stress/settings.gd")
const RandomChart := preload("res://tests/kit/random_chart.gd")
const HEADER := 5
const ODD_VALUES := [
	null,
	true,
	0,
	1,
	-1,
	255,
	1 << 31,
	1 << 53,
	9223372036854775807,
	-9223372036854775807,
	0.5,
	1e-300,
	1e300,
	"",
	"/",
	"..",
	"Back",
	"Home/Back",
	"Field",
	"Hurt/Lie",
	"S0",
	"走",
	&"done",
	[],
	[[]],
	{},
	Vector2.ONE,
]

var _rng := Settings.rng()
var _whole_numbers := RegEx.create_from_string(r"\.0\b")
var _fingerprint: int
var _verdicts := {true: 0, false: 0}


func test_saves():
	allow_messages(["ERROR", "/Machine", "nothing was loaded: "])
	allow_messages(["WARNING", "/Machine", "no longer exists where it was"])
	# A save that is taken may hold anything under the key that the random charts' guards read.
	allow_messages(["ERROR", "/Machine", "the guard `n ", "counts as false"])
	await _fuzz(_try_save)


func test_sync_bytes():
	allow_messages(["ERROR", "/Machine", "sync_state was ignored: "])
	await _fuzz(_try_sync_bytes)


func _fuzz(attempt: Callable):
	var seconds := Settings.number("STRESS_SECONDS", 0)
	var deadline := Time.get_ticks_msec() + 1000 * seconds
	allow_seconds(seconds + 120)
	var rounds := 0
	while rounds < 4 or Time.get_ticks_msec() < deadline:
		rounds += 1
		if rounds % 2:
			busy_save()
		else:
			machine = RandomChart.machine(_rng.randi(), new_state.bind("State", FullProbe))
			Node.new().add_child(machine)
			begin()
		var playing := machine.save_state()
		machine.stop()
		_fingerprint = machine.sync_state.decode_u32(1)
		machine.load_state(playing)
		for i in 100:
			if not attempt.call():
				return
		machine.get_parent().free()
		await process_frames(1)
	print("%d inputs taken, %d refused" % [_verdicts[true], _verdicts[false]])
	check(_verdicts[true] > 0 and _verdicts[false] > 0, "the mutations reach both outcomes")


func _try_save() -> bool:
	var before := machine.save_state()
	var input := _mutated(before)
	journal.clear()
	var is_taken := machine.load_state(input, _rng.randf() < 0.3) == OK
	_verdicts[is_taken] += 1
	if not is_taken:
		return check(journal.is_empty() and machine.save_state() == before, "changed by " + var_to_str(input))
	var is_sound := _is_legal(input)
	for i in 3:
		RandomChart.poke(_rng, machine)
		machine.advance(0.3)
	is_sound = is_sound and _is_legal(input)
	is_sound = is_sound and check_equal(machine.load_state(machine.save_state()), OK, var_to_str(input))
	machine.load_state(before)
	RandomChart.poke(_rng, machine)
	return is_sound


func _try_sync_bytes() -> bool:
	machine.set_multiplayer_authority(1)
	if not machine.is_running():
		machine.start()
	RandomChart.poke(_rng, machine)
	machine.set_multiplayer_authority(2)
	var before := machine.save_state()
	var usual := machine.sync_state
	var input := usual.duplicate()
	for i in _rng.randi_range(1, 2):
		_mutate_bytes(input)
	if input.size() >= HEADER and _rng.randf() < 0.8:
		input.encode_u32(1, _checksum(input.slice(HEADER)))
	if input == usual:
		return true
	journal.clear()
	machine.sync_state = input
	var is_taken := machine.sync_state != usual
	_verdicts[is_taken] += 1
	if is_taken:
		return _is_legal(input)
	return check(journal.is_empty() and machine.save_state() == before, "changed by " + input.hex_encode())


func _is_legal(input) -> bool:
	var reason := Outline.illegality(machine, true) if machine.is_running() else ""
	return check(reason == "", "" if reason == "" else "%s after %s" % [reason, var_to_str(input)])


## Most of a save is JSON text. Changing its structure gets further than changing its letters.
func _mutated(save: Dictionary) -> Dictionary:
	var input := save.duplicate(true)
	var roll := _rng.randf()
	if roll < 0.1:
		_mutate(input)
	elif roll < 0.2:
		var bytes: PackedByteArray = input.data.to_ascii_buffer()
		bytes[_rng.randi() % bytes.size()] = _rng.randi_range(32, 126)
		input.data = bytes.slice(0, bytes.size() - _rng.randi() % 2 * _rng.randi() % 50).get_string_from_ascii()
	else:
		var data = JSON.parse_string(input.data)
		for i in _rng.randi_range(1, 2):
			_mutate(data)
		input.data = _whole_numbers.sub(JSON.stringify(data), "", true)
	return input


func _mutate(save):
	var slots := _slots(save)
	var slot: Array = RandomChart.pick(_rng, slots)
	var container = slot[0]
	var value = container[slot[1]]
	var other: Array = RandomChart.pick(_rng, slots)
	match _rng.randi() % 6:
		0 when container is Array:
			container.remove_at(slot[1])
		0:
			container.erase(slot[1])
		1:
			container[slot[1]] = _copy(RandomChart.pick(_rng, ODD_VALUES))
		2:
			container[slot[1]] = _copy(other[0][other[1]])
		3 when container is Array:
			container.insert(slot[1], _copy(value))
		3:
			container[_any_name()] = _copy(value)
		_ when value is int or value is float:
			container[slot[1]] = value * _rng.randi_range(-1, 2) + _rng.randi_range(-2, 2)
		_:
			container[slot[1]] = _any_name()


## Every [container, key] in a value.
func _slots(container) -> Array:
	var found := []
	for key in container.keys() if container is Dictionary else range(container.size()) if container is Array else []:
		found.append([container, key])
		found.append_array(_slots(container[key]))
	return found


func _copy(value):
	return bytes_to_var(var_to_bytes(value))


func _any_name() -> String:
	return machine.get_path_to(RandomChart.pick(_rng, Outline.states_under(machine)))


func _mutate_bytes(bytes: PackedByteArray):
	# The states come last, so changes near the end get past the header.
	var at := bytes.size() - 1 - int(_rng.randf() ** 3 * bytes.size())
	var byte := _rng.randi() % (256 if _rng.randf() < 0.3 else 16)
	match _rng.randi() % 5:
		0 when at >= 0:
			bytes.remove_at(at)
		1, 2, 3 when at >= 0:
			bytes[at] = byte
		_:
			bytes.append(byte)


## A right checksum lets wrong states reach the checks behind it.
func _checksum(body: PackedByteArray) -> int:
	var sum := _fingerprint
	for byte in body:
		sum = ((sum ^ byte) * 0x01000193) & 0xffffffff
	return sum
