extends Node
## What a test has to hand. Its servers listen on loopback, and stop when it ends.

## Only a failing test waits this long.
const PATIENCE_MSEC = 30000
const FLOOR = "[[entity]]\nname = 'floor'\nshape = { size = [400, 1, 400] }\nposition = [0, -0.5, 0]\n"

var failures = 0
var checks = 0
var has_extension = ClassDB.class_exists("HelipadCore")

var _servers = []
var _files = 0


func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		for server in _servers:
			stop(server)
		for action in InputMap.get_actions():
			Input.action_release(action)


func check(condition, what):
	checks += 1
	if not condition:
		failures += 1
		printerr("  failed: ", what)
	return true if condition else false


func until(what, condition):
	var deadline = Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call() and Time.get_ticks_msec() < deadline and not failures:
		await get_tree().process_frame
	return check(condition.call(), what)


func wait(seconds):
	await get_tree().create_timer(seconds).timeout


func write(extension, text):
	_files += 1
	var path = ProjectSettings.globalize_path("user://%d.%s" % [_files, extension])
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


## Returns the line of a world file that names the script.
func rules(code):
	return "script = '%s'\n" % write("js", code)


## Returns its port, address and fingerprint. Without a file it runs the harbour.
func serve(world_file = "", options = []):
	var arguments = ["serve", "--bind", "127.0.0.1"] + ([] if "--port" in options else ["--port", "0"]) + options
	if world_file:
		arguments += ["--world", ProjectSettings.globalize_path(world_file)]
	var server = OS.execute_with_pipe("helipad-server", arguments, false)
	server.log = ""
	_servers.append(server)
	var has_started = func():
		server.log += server.stderr.get_buffer(65536).get_string_from_utf8()
		return "to play:" in server.log or not OS.is_process_running(server.pid)
	await until("the server starts", has_started)
	check("to play:" in server.log, server.log)
	server.port = server.log.get_slice("listening on 127.0.0.1:", 1).get_slice(" ", 0).to_int()
	server.address = "127.0.0.1:%d" % server.port
	server.fingerprint = server.log.get_slice("fingerprint ", 1).get_slice("\n", 0).get_slice(" ", 0)
	return server


func stop(server):
	if not server.has("is_stopped") and OS.is_process_running(server.pid):
		OS.kill(server.pid)
	server.is_stopped = true


func new_client(properties = {}):
	var client = HelipadClient.new()
	for key in properties:
		client.set(key, properties[key])
	add_child(client)
	return client


func join(address, player, properties = {}):
	var client = new_client(properties)
	# A busy machine, or a lost handshake, may use up a join's time.
	for attempt in 3:
		if await client.join(address, {name = player}) != ERR_CANT_CONNECT:
			break
	check(client.me, client.error_message)
	return client


## A node of this class under the parent, with these properties.
func add(parent, type, properties = {}):
	var node = ClassDB.instantiate(type) if type is String else type
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node, true)
	return node


func resource(type, properties = {}):
	var made = ClassDB.instantiate(type)
	for key in properties:
		made.set(key, properties[key])
	return made
