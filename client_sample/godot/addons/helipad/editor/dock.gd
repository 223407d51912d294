@tool
extends VBoxContainer
## Exports the open level, shows what the server finds in it, and runs a local server.

const ServerProgram := preload("server_program.gd")

const SEVERITY_ICONS: Array[StringName] = [&"NodeInfo", &"StatusWarning", &"StatusError"]
const NO_PROGRAM := "helipad-server is not on the PATH. Set Helipad > Server Program in the editor settings, or use Docker."

var findings := Tree.new()
var status := Label.new()
var port := SpinBox.new()

var _server := ServerProgram.new()
var _serve_button := Button.new()
var _log := TextEdit.new()


func _init() -> void:
	name = "Helipad"
	_add_button(Button.new(), "Export Level", "Write the open scene for the server, and check it.", export_level)
	_add_button(_serve_button, "Start Server", "Export the level, and serve it. Later exports reload it.", toggle_server)
	_add_button(Button.new(), "Copy Docker Command", "Export the level, and copy the command that serves it.", copy_docker_command)
	port.prefix = "Port"
	port.min_value = 1
	port.max_value = 65535
	port.value = 7777
	status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	status.text = "Open a level, and export it."
	findings.hide_root = true
	findings.size_flags_vertical = SIZE_EXPAND_FILL
	findings.item_selected.connect(_select_node)
	_log.editable = false
	_log.visible = false
	_log.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	_log.size_flags_vertical = SIZE_EXPAND_FILL
	for control: Control in [port, status, findings, _log]:
		add_child(control)


func _process(_delta: float) -> void:
	var text := _server.read_log()
	if text:
		_log.text = (_log.text + text).right(20_000)
		_log.scroll_vertical = _log.get_total_visible_line_count()
	_serve_button.text = "Stop Server" if _server.is_running() else "Start Server"


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_server.stop()


## Returns the world file, or nothing if the server could not run it.
func export_level() -> String:
	var root := EditorInterface.get_edited_scene_root()
	findings.clear()
	if not root or not root.scene_file_path:
		status.text = "Open a level, and save it first."
		return ""
	var world_file := HelipadExporter.world_file_of(root)
	var error := await HelipadExporter.export_level(root)
	if error != OK:
		status.text = "%s could not be written: %s." % [HelipadExporter.FOLDER, error_string(error)]
		return ""
	status.text = "Exported %s." % world_file
	if not ServerProgram.find():
		status.text += " It was not checked: " + NO_PROGRAM
		return world_file
	var found := ServerProgram.check(world_file)
	_show(found, root)
	if found and found[0].severity == 2:
		status.text += " The server cannot load it."
		return ""
	return world_file


func toggle_server() -> void:
	if _server.is_running():
		_server.stop()
		return
	var world_file := await export_level()
	if world_file and ServerProgram.find():
		_log.text = ""
		_log.visible = true
		_server.start(world_file, int(port.value))


func copy_docker_command() -> void:
	var world_file := await export_level()
	if world_file:
		_log.text = ServerProgram.docker_command(world_file, int(port.value))
		_log.visible = true
		DisplayServer.clipboard_set(_log.text)


func _add_button(button: Button, text: String, tooltip: String, action: Callable) -> void:
	button.text = text
	button.tooltip_text = tooltip
	button.pressed.connect(action)
	add_child(button)


func _show(found: Array[Dictionary], root: Node) -> void:
	var top := findings.create_item()
	for finding: Dictionary in found:
		var node := root.get_node_or_null(finding.place) if finding.place else null
		# Such as a camera, which is in the export only as a hint.
		if finding.severity == 0 and not (node is CollisionObject2D or node is CollisionObject3D or node is Marker2D or node is Marker3D):
			continue
		var item := findings.create_item(top)
		item.set_text(0, "%s: %s" % [finding.place, finding.why] if finding.place else finding.why)
		item.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
		item.set_icon(0, get_theme_icon(SEVERITY_ICONS[finding.severity], &"EditorIcons"))
		item.set_metadata(0, finding.place)


func _select_node() -> void:
	var root := EditorInterface.get_edited_scene_root()
	var place: String = findings.get_selected().get_metadata(0)
	var node := root.get_node_or_null(place) if root and place else null
	# A node inside an instance is not in the editor's tree.
	while node and node != root and node.owner != root:
		node = node.get_parent()
	if node:
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(node)
