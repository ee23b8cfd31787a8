extends Node
## Measures a crowd of machines in one of several ways. Every figure is for one machine.

const Workload := preload("res://bench/workload.gd")
const MIN_BATCHES: int = 3
const FRAMES_PER_BATCH: int = 20

## Batches go on for this long, and the fastest counts.
var seconds: float = 0.4
## Enough that the clock's microseconds do not show.
var operations_per_batch: int = 4_000

var _workload: Workload
var _count: int
var _scene := PackedScene.new()
var _machines: Array[Node] = []


func _init(workload: String, machines: int, states: int) -> void:
	_workload = load("res://bench/workloads/%s.gd" % workload).new()
	_count = machines
	var agent := _workload.build_agent()
	Workload.add(agent, _workload.build_machine(states), "StateMachine")
	for node in agent.find_children("*", "", true, false):
		node.owner = agent
	_scene.pack(agent)
	agent.free()


## A whole physics frame, less an empty one.
func frames() -> Dictionary:
	var per_batch := maxi(_workload.frames_per_cycle, FRAMES_PER_BATCH)
	var empty := await _batches(_run_frames.bind(per_batch), 0)
	await _spawn_all()
	var full := await _batches(_run_frames.bind(per_batch), _workload.calls_in_frames(per_batch))
	var ticks := float(per_batch * _count)
	return {
		"ns": maxf(full.ns - empty.ns, 0.0) / ticks,
		"allocations": (full.allocations - empty.allocations) / ticks,
	}


## One of the workload's operations, called from GDScript.
func operations() -> Dictionary:
	await _spawn_all()
	var sweeps := 2 * ceili(0.5 * operations_per_batch / _count)
	var cost := await _batches(_run_sweeps.bind(sweeps), sweeps * _workload.calls_per_operation)
	return {"ns": cost.ns / (sweeps * _count), "allocations": cost.allocations / (sweeps * _count)}


## Instantiating an agent, adding it to the tree and starting its machine, and the memory that this takes.
func spawn() -> Dictionary:
	await get_tree().physics_frame
	var resident := BenchProbe.resident_bytes()
	var began := Time.get_ticks_usec()
	await _spawn_all()
	var ns := 1000.0 * (Time.get_ticks_usec() - began)
	var bytes := float(BenchProbe.resident_bytes() - resident)
	if not _machines.all(_workload.has_started):
		push_error("Not every machine started.")
	return {"ns": ns / _count, "bytes": bytes / _count}


## The length of `sync_state` in the platformer's player.
func sync_size() -> Dictionary:
	var player: Node = load("res://platformer/script_player.tscn").instantiate()
	add_child(player)
	var machine: StateMachine = player.find_children("*", "StateMachine")[0]
	return {"bytes": machine.sync_state.size()}


func _spawn_all() -> void:
	for index in _count:
		var agent := _scene.instantiate()
		var machine := agent.get_child(0)
		_workload.equip(machine)
		add_child(agent)
		_machines.append(machine)
	# Work that a machine puts off until its first tick is part of its spawning.
	await _run_frames(2)


## The time of the fastest batch, and the allocations of the average one. Each batch must run `calls` hooks a machine.
func _batches(batch: Callable, calls: int) -> Dictionary:
	await get_tree().physics_frame
	await batch.call()
	var fastest := INF
	var allocations := 0
	var batches := 0
	var calls_before := _calls()
	var end := Time.get_ticks_usec() + seconds * 1e6
	while batches < MIN_BATCHES or Time.get_ticks_usec() < end:
		allocations -= BenchProbe.allocations()
		var began := Time.get_ticks_usec()
		await batch.call()
		fastest = minf(fastest, Time.get_ticks_usec() - began)
		allocations += BenchProbe.allocations()
		batches += 1
	if absi(_calls() - calls_before - calls * batches) > _workload.slack * calls * batches:
		push_error("The machines ran %d hooks, not %d." % [_calls() - calls_before, calls * batches])
	return {"ns": 1000.0 * fastest, "allocations": float(allocations) / batches}


func _calls() -> int:
	return 0 if _machines.is_empty() else _workload.calls(_machines[-1])


func _run_frames(count: int) -> void:
	for frame in count:
		await get_tree().physics_frame


func _run_sweeps(count: int) -> void:
	for sweep in count:
		_workload.operate(_machines, &"First" if sweep % 2 else &"Last")
