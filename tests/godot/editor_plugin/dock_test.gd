@tool
extends EditorPlugin
## Uses the dock in the real editor, and quits.

var _failed = false


func _enter_tree():
	if OS.has_environment("HELIPAD_TEST_DOCK"):
		_run.call_deferred()


func _check(condition, what):
	if not condition:
		_failed = true
		printerr("  failed: ", what)


func _until(condition):
	for _attempt in 300:
		if condition.call():
			return true
		await get_tree().create_timer(0.1).timeout
	return false


func _find_dock():
	var docks = EditorInterface.get_base_control().find_children("Helipad", "VBoxContainer", true, false)
	return docks[0] if docks else null


func _run():
	await _until(func(): return _find_dock() and not EditorInterface.get_resource_filesystem().is_scanning())
	EditorInterface.open_scene_from_path("res://level.tscn")
	await _until(func(): return EditorInterface.get_edited_scene_root() and EditorInterface.get_edited_scene_root().name == "Level")
	var root = EditorInterface.get_edited_scene_root()
	var dock = _find_dock()
	var empty = StaticBody2D.new()
	empty.name = "Empty"
	root.add_child(empty)
	empty.owner = root

	var listener = TCPServer.new()
	listener.listen(0, "127.0.0.1")
	dock.port.value = listener.get_local_port()
	listener.stop()
	await dock.toggle_server()
	var findings = dock.findings.get_root().get_children()
	_check(findings.map(func(item): return item.get_text(0)) == ["Empty: it has no collision shapes"], dock.status.text)
	findings[0].select(0)
	_check(EditorInterface.get_selection().get_selected_nodes() == [empty], "a finding selects its node")
	_check(await _until(func(): return "to play:" in dock._log.text), "the server runs")

	root.get_node("Ferry").set_meta("follow", {path = "nowhere"})
	_check(await dock.export_level() == "" and "Ferry" in dock.findings.get_root().get_child(0).get_text(0), dock.status.text)
	var server = dock._server._process.pid
	EditorInterface.set_plugin_enabled("helipad", false)
	_check(await _until(func(): return not DirAccess.dir_exists_absolute("/proc/%d" % server)), "it stops with the addon")
	EditorInterface.set_plugin_enabled("helipad", true)
	_check(await _until(_find_dock), "the dock is back")
	print("FAILED" if _failed else "ok", " the dock")
	get_tree().quit(int(_failed))
