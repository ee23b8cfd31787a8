extends State
## One blow of the combo. Its transitions say when it lands, and when the next may cut it short.

@export var damage := 3
@export var reach := 3.0
## For this long nothing but death interrupts it: neither a dodge nor a stun.
@export var unstoppable_for := 0.0

var _hero: DuelFighter


func _setup() -> void:
	_hero = agent as DuelFighter


func _enter() -> void:
	if state_entry_reason == STATE_ENTRY_POPPED:
		# A stun breaks the combo.
		machine.force_state_change(&"Ready")
	else:
		_hero.facing = _hero.aim


func _can_exit() -> bool:
	return time_in_state >= unstoppable_for


func _land() -> void:
	if _hero.distance <= reach:
		_hero.rival.take_hit(damage, _hero.aim)
