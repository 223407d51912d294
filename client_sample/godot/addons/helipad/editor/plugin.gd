@tool
extends EditorPlugin

const Dock := preload("dock.gd")
const ServerProgram := preload("server_program.gd")

var _dock: Dock


func _enter_tree() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(ServerProgram.PROGRAM_SETTING):
		settings.set_setting(ServerProgram.PROGRAM_SETTING, "")
	settings.add_property_info({name = ServerProgram.PROGRAM_SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_GLOBAL_FILE})
	_dock = Dock.new()
	add_control_to_dock(DOCK_SLOT_RIGHT_UL, _dock)


func _exit_tree() -> void:
	remove_control_from_docks(_dock)
	_dock.free()
