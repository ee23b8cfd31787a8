extends "res://tests/kit/chart_case.gd"
## Machines whose agent is a Robot. Its states are in rust/sample/src/testing/robot_states.rs.


## The states of the outline that have a Rust state's name get that `rust_type`, and the others a probe.
func build_robot(outline := "") -> StateMachine:
	build(outline)
	for each in Outline.states_under(machine):
		if each.name in StateMachine.get_rust_types():
			each.set_script(null)
			each.rust_type = each.name
	agent = keep(Robot.new())
	agent.journal = journal
	machine.reparent(agent)
	return machine


func run_flat() -> StateMachine:
	Robot.attach_flat(build_robot())
	return begin()
