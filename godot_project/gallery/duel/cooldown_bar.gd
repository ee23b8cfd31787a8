extends ProgressBar
## Covers a control hint while its transition is on cooldown.

@export var transition: StateTransition


func _process(_delta: float) -> void:
	ratio = transition.get_cooldown_left() / transition.cooldown
