extends "res://tests/kit/chart_case.gd"
## Machines whose agent is a Knight. Its states are in rust/sample/src/testing/knight_states.rs.


## `types` gives states of the outline a `rust_type`. The others have a probe.
func build_knight(outline := "", types := {}) -> StateMachine:
	build_with(Knight.new(), outline)
	agent.journal = journal
	for path: String in types:
		state(path).set_script(null)
		state(path).rust_type = types[path]
	return machine


func build_with(rust_agent: Node, outline := "", script: Script = Probe) -> void:
	build(outline, script)
	agent = keep(rust_agent)
	machine.reparent(agent)


func run_guard() -> StateMachine:
	return begin(build_knight("Guard Rest Swing Thrust", {Guard = "Guard", Swing = "Swing", Thrust = "Thrust"}))
