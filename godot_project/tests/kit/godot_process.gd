extends RefCounted
## A Godot of its own, which talks with `printerr`: that stream is never buffered, and has the engine's errors too.

const PATIENCE_MSEC := 30_000

var _process: Dictionary
var _heard := PackedByteArray()


func _init(arguments: PackedStringArray):
	_process = OS.execute_with_pipe(OS.get_executable_path(), arguments, false)


func _notification(what):
	if what == NOTIFICATION_PREDELETE and OS.is_process_running(_process.pid):
		OS.kill(_process.pid)


## Every whole line that it has written so far.
func lines() -> Array:
	_process.stdio.get_buffer(1 << 16)
	_heard.append_array(_process.stderr.get_buffer(1 << 16))
	return Array(_heard.get_string_from_utf8().replace("\r", "").split("\n")).slice(0, -1)


## Waits for it to end, and returns its lines. A hang or a bad exit code adds one more.
func finish() -> Array:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while OS.is_process_running(_process.pid):
		if Time.get_ticks_msec() > deadline:
			return lines() + ["it never ended"]
		lines()
		OS.delay_msec(10)
	var code := OS.get_process_exit_code(_process.pid)
	return lines() + ([] if code == 0 else ["exit code %d" % code])
