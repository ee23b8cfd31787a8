extends State

@export var bell: Timer


func _enter() -> void:
	listen_in_state(bell.timeout, "woken")
	await wait_in_state(8.0)
	change_state("Awake")
