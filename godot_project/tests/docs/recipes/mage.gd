extends Node

const SPELL := preload("spell.tscn")

@onready var machine: StateMachine = $Machine


func learn(spell_name: String, cast_time: float) -> void:
	var spell := SPELL.instantiate()
	spell.name = spell_name
	spell.cast_time = cast_time
	machine.add_child(spell)
	machine.add_transition("Idle", spell_name, spell_name.to_lower())
	machine.add_transition(spell_name, "Dazed", "done.Broken")
	machine.add_transition(spell_name, "Idle", "done")
