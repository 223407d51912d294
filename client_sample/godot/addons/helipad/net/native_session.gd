extends "session.gd"
## Carries packets between Godot's sockets and the client core in the extension.

enum Command { OPEN = 1, SEND = 2, CLOSE = 3 }

var _core: RefCounted = ClassDB.instantiate(&"HelipadCore")
var _dialer: Dialer
var _longest_delay: float
var _sockets: Dictionary[int, Socket] = {}


static func is_available() -> bool:
	return ClassDB.class_exists(&"HelipadCore")


## [param join] is the protocol's, and [param link] has the delay, the jitter and the loss.
func _init(dialer: Dialer, join: Dictionary, kept_scenery: PackedByteArray, predicts: bool, link: Array) -> void:
	_dialer = dialer
	_longest_delay = link[0] + link[1]
	var data := JSON.stringify(join.data, "", false, true) if join.has("data") else ""
	var arguments := [join.get("name"), data, join.get("room"), join.get("create"), join.get("password")]
	arguments += [join.get("token"), kept_scenery, join.get("spectate"), not predicts] + link
	var problem: Variant = _core.callv(&"create", arguments)
	if problem:
		ending = problem
		state = HelipadClient.State.ENDED


func update(now: float) -> void:
	for number: int in _sockets.keys():
		_poll(number, _sockets[number])
	var texts := _advance(now)
	messages.clear()
	for text: String in texts:
		messages.append(JSON.parse_string(text))
	var scene: Array = _core.call(&"scene")
	tick = scene[0]
	gone = scene[1]
	described = scene[2]
	teleported = scene[3]


func input(name: StringName, arguments: Array) -> bool:
	var problem: Variant = _core.callv(name, arguments)
	if problem:
		push_error("Helipad: %s: %s" % [name, problem])
	return not problem


func transform_of(id: int) -> Variant:
	return _core.call(&"transform", id)


func follow(id: int, move: Variant, origin: Transform3D) -> void:
	_core.call(&"follow", id, move, origin)


func entity_state(id: int) -> Array:
	var found: Variant = _core.call(&"entity_state", id)
	return found if found else []


func controller(id: int) -> Array:
	var found: Variant = _core.call(&"controller", id)
	return found if found else []


func is_predicting() -> bool:
	return _core.call(&"status")[0] != 0


func stats() -> Dictionary[String, float]:
	var names: Array[String] = ["round_trip", "loss", "last_correction", "corrections", "bytes_received", "resumes"]
	var values: Array = _core.call(&"stats")
	var named: Dictionary[String, float] = {}
	for index: int in names.size():
		named[names[index]] = values[index]
	return named


func scenery() -> PackedByteArray:
	return _core.call(&"scenery")


func abandon(now: float) -> void:
	const UNTIL_NEXT_PACKET := 0.1
	_core.call(&"leave")
	_advance(now + UNTIL_NEXT_PACKET)
	_advance(now + UNTIL_NEXT_PACKET + _longest_delay)
	_close_sockets()


func _poll(number: int, socket: Socket) -> void:
	var was_connecting := socket.state == Socket.State.CONNECTING
	socket.poll()
	if socket.state == Socket.State.CONNECTING:
		return
	if was_connecting and socket.state == Socket.State.OPEN:
		has_connected = true
		_core.call(&"socket_opened", number)
	var packet := socket.receive()
	while packet:
		_core.call(&"socket_received", number, packet)
		packet = socket.receive()
	if socket.state == Socket.State.UNTRUSTED:
		is_untrusted = true
		_core.call(&"socket_rejected", number, _dialer.distrust)
	elif socket.state == Socket.State.CLOSED:
		_core.call(&"socket_closed", number, socket.close_reason())
	if socket.state != Socket.State.OPEN:
		_sockets.erase(number)


# Returns the server's messages.
func _advance(now: float) -> Array:
	var result: Array = _core.call(&"update", now)
	var commands: Array = result[1]
	for index: int in range(0, commands.size(), 3):
		var number: int = commands[index + 1]
		if commands[index] == Command.OPEN:
			_sockets[number] = _dialer.open(state != HelipadClient.State.JOINING)
		elif _sockets.has(number) and commands[index] == Command.SEND:
			_sockets[number].send(commands[index + 2])
		elif _sockets.has(number):
			_sockets[number].close()
			_sockets.erase(number)
	state = result[0]
	if state == HelipadClient.State.ENDED:
		ending = _core.call(&"status")[1]
		_close_sockets()
	return result[2]


func _close_sockets() -> void:
	for socket: Socket in _sockets.values():
		socket.close()
	_sockets.clear()
