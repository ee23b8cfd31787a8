@tool
extends EditorPlugin
## Adds the graph panel, the debugger tab, completion, the inspector's extras and the script template.

const Completion := preload("completion.gd")
const DebuggerPlugin := preload("debugger/plugin.gd")
const GraphPanel := preload("graph_panel.gd")
const Inspector := preload("inspector.gd")
const Nodes := preload("nodes.gd")
const PanelWindow := preload("panel_window.gd")
const SceneMenu := preload("scene_menu.gd")

var _panel: GraphPanel
## Null while the panel is at the bottom of the editor.
var _window: PanelWindow
var _debugger: DebuggerPlugin
var _inspector: Inspector
var _scene_menu: SceneMenu


func _enter_tree() -> void:
	_panel = GraphPanel.new()
	_debugger = DebuggerPlugin.new()
	_inspector = Inspector.new()
	_scene_menu = SceneMenu.new()
	add_control_to_bottom_panel(_panel, "State Machine")
	add_child(Completion.new())
	_panel.move_requested.connect(_toggle_floating, CONNECT_DEFERRED)
	add_debugger_plugin(_debugger)
	add_inspector_plugin(_inspector)
	add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_SCENE_TREE, _scene_menu)
	scene_changed.connect(_on_scene_changed)
	resource_saved.connect(_on_resource_saved)
	# Attaching a script or connecting a signal changes the warnings, and no node is told of it.
	get_undo_redo().history_changed.connect(_refresh)
	get_undo_redo().version_changed.connect(_refresh)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_refresh)
	EditorInterface.get_resource_filesystem().resources_reload.connect(_refresh.unbind(1))
	_offer_script_template()


func _exit_tree() -> void:
	scene_changed.disconnect(_on_scene_changed)
	resource_saved.disconnect(_on_resource_saved)
	get_undo_redo().history_changed.disconnect(_refresh)
	get_undo_redo().version_changed.disconnect(_refresh)
	EditorInterface.get_resource_filesystem().filesystem_changed.disconnect(_refresh)
	EditorInterface.get_resource_filesystem().resources_reload.disconnect(_refresh.unbind(1))
	remove_context_menu_plugin(_scene_menu)
	remove_inspector_plugin(_inspector)
	_debugger.remove_tabs()
	remove_debugger_plugin(_debugger)
	_panel.trial.end_trial()
	if _window:
		_window.free()
	else:
		remove_control_from_bottom_panel(_panel)
		_panel.free()
	_debugger = null
	_inspector = null
	_scene_menu = null


func _handles(object: Object) -> bool:
	return Nodes.is_part(object)


func _make_visible(visible: bool) -> void:
	# While a game runs, the output and the debugger matter more.
	if visible and _window == null and not EditorInterface.is_playing_scene():
		make_bottom_panel_item_visible(_panel)


func _toggle_floating() -> void:
	if _window:
		_panel.get_parent().remove_child(_panel)
		_window.queue_free()
		_window = null
		add_control_to_bottom_panel(_panel, "State Machine")
		make_bottom_panel_item_visible(_panel)
		return
	hide_bottom_panel()
	remove_control_from_bottom_panel(_panel)
	_window = PanelWindow.new(_panel)
	_window.close_requested.connect(_toggle_floating, CONNECT_DEFERRED | CONNECT_ONE_SHOT)
	EditorInterface.get_base_control().add_child(_window)
	_window.popup_centered_ratio(0.75)


func _on_scene_changed(_root: Node) -> void:
	_refresh()
	_panel.follow_selection()


func _on_resource_saved(resource: Resource) -> void:
	if resource is Script or resource is JSON:
		_refresh()


func _refresh() -> void:
	for top: Node in Nodes.tops_in_scene():
		StateMachineTools.refresh_warnings(top)
	_panel.queue_refresh()


## Godot looks for templates in one folder of the project. The copy is made once, so that it can be edited or deleted.
func _offer_script_template() -> void:
	var settings := EditorInterface.get_editor_settings()
	var templates: String = ProjectSettings.get_setting("editor/script/templates_search_path")
	var folder := templates.path_join("State")
	if DirAccess.dir_exists_absolute(folder) or settings.get_project_metadata("state_machine", "template_made", false):
		return
	var source := (get_script() as Script).resource_path.get_base_dir().path_join("state_template.txt")
	if DirAccess.make_dir_recursive_absolute(folder) == OK:
		# A template is not valid GDScript until it is filled in.
		FileAccess.open(folder.path_join(".gdignore"), FileAccess.WRITE)
		DirAccess.copy_absolute(source, folder.path_join("hooks.gd"))
		settings.set_project_metadata("state_machine", "template_made", true)
