extends CharacterBody2D

@onready var machine: StateMachine = $Machine


func _ready() -> void:
	machine.auto_advance = false
	machine.add_transition("Ground", "Air", "jump").taken.connect(_leap.unbind(1))
	machine.add_transition("Air", "Ground").guard = "is_on_floor() and velocity.y >= 0"
	var fall := machine.add_transition("Ground", "Air")
	fall.guard = "not is_on_floor()"
	fall.delay = 0.1


func _physics_process(delta: float) -> void:
	if Input.is_action_just_pressed("jump"):
		machine.buffer_event(0.1, "jump")
	machine.advance(delta)
	velocity += get_gravity() * delta
	move_and_slide()


func _leap() -> void:
	velocity.y = -300.0
