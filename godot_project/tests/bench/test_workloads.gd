extends "res://tests/support/test_case.gd"
## The meter reports an error when a workload does not do its work, so these also keep the benchmarks honest.

const Growth := preload("res://bench/growth.gd")
const Meter := preload("res://bench/meter.gd")


func test_a_tick_allocates_nothing():
	for workload in ["scripted", "rust", "wait", "realistic", "enemy", "chart_enemy"]:
		check_equal((await _measure(workload, "frames")).allocations, 0.0, workload)


func test_a_transition_allocates_nothing_once_warm():
	for workload in ["scripted", "rust", "event", "nested"]:
		check_equal((await _measure(workload, "operations")).allocations, 0.0, workload)


func test_allocations_are_seen():
	check((await _measure("save_dictionary", "operations")).allocations > 0)


func test_the_other_workloads_run():
	for workload in ["handwritten", "handwritten_wait", "handwritten_realistic", "handwritten_enemy"]:
		check((await _measure(workload, "frames")).has("ns"), workload)
	for workload in ["rust_enemy", "floor_rust", "floor_enemy", "floor_realistic", "floor_rust_enemy"]:
		check((await _measure(workload, "frames")).has("ns"), workload)
	for workload in ["handwritten", "save_rust", "floor_nested"]:
		check((await _measure(workload, "operations")).ns > 0, workload)


func test_the_spawns_run():
	for workload in ["handwritten", "scripted", "rust", "chart_file", "new_chart_file"]:
		check((await _measure(workload, "spawn")).ns > 0, workload)


func test_the_bosses_run():
	for workload in ["boss", "handwritten_boss", "floor_boss"]:
		check((await _measure(workload, "frames")).has("ns"), workload)


func test_each_growth_case_does_its_work():
	var growth := Growth.new()
	growth.seconds = 0.0
	add_child(growth)
	for case in Growth.CASES:
		check((await growth.measure(case, 30)).ns < INF, case)


func _measure(workload: String, method: String) -> Dictionary:
	var meter := Meter.new(workload, 5, 2)
	meter.seconds = 0.0
	meter.operations_per_batch = 200
	add_child(meter)
	var result: Dictionary = await meter.call(method)
	meter.queue_free()
	await process_frames(1)
	return result
