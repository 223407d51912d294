@tool
extends RefCounted
## Runs helipad-server for the dock.

const PROGRAM_SETTING := "helipad/server_program"
const DOCKER_FOLDER := "/project"

var _process := {}


## The path of the program: the editor's setting, or else the first on the PATH. It is empty if there is none.
static func find() -> String:
	var chosen := ""
	if Engine.is_editor_hint():
		var settings: Object = Engine.get_singleton(&"EditorInterface").call(&"get_editor_settings")
		chosen = settings.get(PROGRAM_SETTING) if settings.get(PROGRAM_SETTING) else ""
	var folders := OS.get_environment("PATH").split(":")
	var candidates := [chosen] if chosen else Array(folders).map(func(at: String) -> String: return at + "/helipad-server")
	var found := candidates.filter(FileAccess.file_exists)
	return found[0] if found else ""


static func docker_command(world_file: String, port: int) -> String:
	var project := ProjectSettings.globalize_path("res://").trim_suffix("/")
	var world := DOCKER_FOLDER.path_join(world_file.trim_prefix("res://"))
	var ports := "-p 127.0.0.1:%d:7777/udp -p 127.0.0.1:%d:7777/tcp" % [port, port]
	return 'docker run --rm %s -v "%s:%s:ro" helipad helipad-server serve --world "%s" --watch' % [ports, project, DOCKER_FOLDER, world]


## Each finding has a [code]place[/code], which is a node's path or empty, a [code]why[/code], and a
## [code]severity[/code] of 0 for a note, 1 for a warning or 2 for an error. The worst come first.
static func check(world_file: String) -> Array[Dictionary]:
	var output := []
	var status := OS.execute(find(), ["check", "--json", "--world", ProjectSettings.globalize_path(world_file)], output, true)
	var located := RegEx.create_from_string(r"^.*?\.tscn(?::\d+)?: ([^:]+): (.*)$")
	var findings: Array[Dictionary] = []
	var lines: PackedStringArray = output[0].split("\n", false) if output else PackedStringArray()
	for line: String in lines:
		if line.begins_with("{"):
			for item: Dictionary in JSON.parse_string(line).get("skipped", []):
				findings.append({place = item.place, why = item.why, severity = 1 if item.warning else 0})
			continue
		var parts := located.search(line)
		var why := parts.get_string(2) if parts else line.trim_prefix("warning: ").trim_prefix("helipad-server: ")
		var severity := 1 if line.begins_with("warning: ") else 2
		findings.append({place = parts.get_string(1) if parts else "", why = why.strip_edges(), severity = severity, is_line = true})
	if status != 0 and findings.is_empty():
		findings.append({place = "", why = "helipad-server could not run", severity = 2})
	# A warning about a node comes both as a line and in the summary, which has each node by itself.
	var is_repeated := func(one: Dictionary) -> bool:
		return one.has("is_line") and findings.any(func(other: Dictionary) -> bool: return not other.has("is_line") and other.why == one.why)
	var unique: Array[Dictionary] = []
	for severity: int in [2, 1, 0]:
		unique.append_array(findings.filter(func(one: Dictionary) -> bool: return one.severity == severity and not is_repeated.call(one)))
	return unique


func start(world_file: String, port: int) -> void:
	stop()
	var world := ProjectSettings.globalize_path(world_file)
	_process = OS.execute_with_pipe(find(), ["serve", "--watch", "--port", str(port), "--world", world], false)


func stop() -> void:
	if is_running():
		OS.kill(_process.pid)
	_process = {}


func is_running() -> bool:
	return not _process.is_empty() and OS.is_process_running(_process.pid)


## What it has logged since the last call.
func read_log() -> String:
	const CHUNK_BYTES := 65536
	return (_process.stderr as FileAccess).get_buffer(CHUNK_BYTES).get_string_from_utf8() if _process else ""
