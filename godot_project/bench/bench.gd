extends Node
## Takes one measurement for `cargo xtask bench`. Its argument is JSON: {workload, method, machines, states}.

const Meter := preload("res://bench/meter.gd")


func _ready() -> void:
	var plan: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	var meter := Meter.new(plan.workload, plan.machines, plan.states)
	add_child(meter)
	print("@bench ", JSON.stringify(await meter.call(plan.method)))
	get_tree().quit()
