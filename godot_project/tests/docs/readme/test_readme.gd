extends "res://tests/support/test_case.gd"


func test_the_first_example_patrols_until_the_key_is_pressed():
	var guard := Sprite2D.new()
	var machine := StateMachine.new()
	var patrol: State = preload("patrol.gd").new()
	var chase := State.new()
	patrol.name = "Patrol"
	chase.name = "Chase"
	machine.add_child(patrol)
	machine.add_child(chase)
	guard.add_child(machine)
	add_child(guard)
	await physics_frames(30)
	check_equal(guard.modulate, Color.GREEN)
	check_near(guard.position.x, 30.0, 1.01)
	Input.action_press("ui_accept")
	await physics_frames(1)
	Input.action_release("ui_accept")
	check_equal(machine.current_state, &"Chase")
