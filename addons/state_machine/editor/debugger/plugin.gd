@tool
extends EditorDebuggerPlugin
## Gives each running game a tab in the Debugger panel, and passes it that game's messages.

const Breakpoints := preload("breakpoints.gd")
const Tab := preload("tab.gd")

var _tabs: Dictionary[int, Tab] = {}


func _init() -> void:
	OS.set_environment(Tab.WATCH_VARIABLE, "*")
	Breakpoints.publish()


func _has_capture(capture: String) -> bool:
	return capture == Tab.CAPTURE


func _capture(message: String, data: Array, session_id: int) -> bool:
	_tabs[session_id].receive(message.get_slice(":", 1), data)
	return true


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	_tabs[session_id] = Tab.new(session)
	session.add_session_tab(_tabs[session_id])
	# After Stack Trace and Errors. The last tab is out of sight on all but the widest screens.
	_tabs[session_id].get_parent().move_child(_tabs[session_id], 2)


func remove_tabs() -> void:
	OS.unset_environment(Tab.WATCH_VARIABLE)
	OS.unset_environment(Breakpoints.VARIABLE)
	for session_id: int in _tabs:
		if is_instance_valid(_tabs[session_id]):
			_tabs[session_id].stop_watching()
			get_session(session_id).remove_session_tab(_tabs[session_id])
			_tabs[session_id].free()
	_tabs.clear()
