extends Node
## Takes one measurement for `cargo xtask bench`. Its argument is JSON: {workload, method, machines, states}.

const Growth := preload("res://bench/growth.gd")
const Meter := preload("res://bench/meter.gd")


func _ready() -> void:
	var plan: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	print("@bench ", JSON.stringify(await _measure(plan)))
	get_tree().quit()


func _measure(plan: Dictionary) -> Dictionary:
	if plan.method == "growth":
		var growth := Growth.new()
		add_child(growth)
		return await growth.measure(plan.workload, plan.states)
	var meter := Meter.new(plan.workload, plan.machines, plan.states)
	add_child(meter)
	return await meter.call(plan.method)
