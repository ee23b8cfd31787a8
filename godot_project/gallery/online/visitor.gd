extends Walker
## One peer's player. Its machine decides on that peer and follows on the others, with no code for either.

const GUEST_FRAMES := preload("art/orange_fox_frames.tres")


func _ready() -> void:
	if get_multiplayer_authority() != MultiplayerPeer.TARGET_PEER_SERVER:
		sprite.sprite_frames = GUEST_FRAMES
	($Name as Label).visible = is_multiplayer_authority()
	set_physics_process(is_multiplayer_authority())


func _physics_process(delta: float) -> void:
	if machine.is_in_state(&"Walking"):
		walk(steering(), delta)
