extends "session.gd"
## The protocol's JSON over a WebSocket, for where the extension is missing. It predicts nothing.

const JsonInputs := preload("json_inputs.gd")
const JsonTimeline := preload("json_timeline.gd")

const PROTOCOL := 1
const SILENCE_SECONDS := 1.0
const ATTEMPT_SECONDS := 4.0
const RETRY_SECONDS := 0.7
const GIVE_UP_SECONDS := 60.0
const KEPT_REQUESTS := 1024
const STANCES: Array[String] = ["", "grounded", "airborne", "climbing", "seated"]

var _dialer: Dialer
var _join: Dictionary
var _delay: float
var _inputs := JsonInputs.new()
var _timeline := JsonTimeline.new()
var _socket: Socket
var _welcome := {}
var _is_welcomed := false  # on this socket
var _is_leaving := false
var _now := -1.0
var _heard_at := 0.0
var _opened_at := 0.0
var _notices := 0
var _requests := 0
var _last_requests: Array[Dictionary] = []
# Each entry is the time at which it is due, and a packet.
var _inbox: Array[Array] = []
var _outbox: Array[Array] = []
var _stats: Dictionary[String, float] = {"bytes_received": 0.0, "resumes": 0.0}


## TCP loses nothing and keeps the order, so only a link's [param delay] is simulated.
func _init(dialer: Dialer, join: Dictionary, delay: float) -> void:
	_dialer = dialer
	_join = join.merged({changes_only = true, protocol = PROTOCOL})
	_delay = delay


func update(now: float) -> void:
	var seconds := now - _now if _now >= 0 else 0.0
	_now = now
	messages.clear()
	if not _socket:
		_open()
	# The game's own pause is not the server's silence.
	_heard_at = minf(_heard_at + maxf(seconds - SILENCE_SECONDS / 2, 0), now)
	_receive()
	if state != HelipadClient.State.ENDED:
		_watch_connection()
	_timeline.advance(seconds, self)
	_inputs.view_tick = maxf(tick, 0)
	if _is_welcomed:
		for message: Dictionary in _inputs.take_due(seconds):
			_send_request(message)
	_flush(now)


func input(name: StringName, arguments: Array) -> bool:
	if name != &"leave":
		_inputs.add(name, arguments)
	elif not _is_welcomed:
		_end("left")
	elif not _is_leaving:
		_is_leaving = true
		for message: Dictionary in _inputs.take_due(0):
			_send_request(message)
		_send({leave = {}})
	return true


func transform_of(id: int) -> Variant:
	return _timeline.tracks[id].shown if _timeline.tracks.has(id) else null


func follow(id: int, move: Variant, origin: Transform3D) -> void:
	if _timeline.tracks.has(id):
		_timeline.tracks[id].move = move
		_timeline.tracks[id].origin = origin


func entity_state(id: int) -> Array:
	var entity := _timeline.state_of(id)
	if not entity:
		return []
	var velocity := HelipadEntity.vector_from(entity.velocity)
	return [velocity, entity.get("carrier", 0), entity.get("seat", -1), STANCES.find(entity.get("stance", ""))]


func controller(id: int) -> Array:
	var entity := _timeline.state_of(id)
	var items := [entity.get("height", 0.0)] if entity.has("controller") or entity.has("height") else []
	for field: String in entity.get("controller", {}):
		items.append_array([field, entity.controller[field]])
	return items


func stats() -> Dictionary[String, float]:
	return _stats.duplicate()


func abandon(_time: float) -> void:
	input(&"leave", [])
	_flush(INF)
	_end("left")


func _open() -> void:
	if _socket:
		_socket.close()
	_socket = _dialer.open(not _welcome.is_empty())
	_opened_at = _now
	_is_welcomed = false
	_inbox.clear()
	_outbox.clear()


func _receive() -> void:
	var was_connecting := _socket.state == Socket.State.CONNECTING
	_socket.poll()
	if was_connecting and _socket.state == Socket.State.OPEN:
		has_connected = true
		var resume := {resume = _welcome.resume_token, notices_received = _notices} if _welcome else {}
		_send({join = _join.merged(resume)})
	var packet := _socket.receive()
	while packet:
		_stats.bytes_received += packet.size()
		_inbox.append([_now + _delay, packet])
		packet = _socket.receive()
	while _inbox and _inbox[0][0] <= _now and state != HelipadClient.State.ENDED:
		var bytes: PackedByteArray = _inbox.pop_front()[1]
		var message: Variant = JSON.parse_string(bytes.get_string_from_utf8())
		if message is Dictionary:
			_handle(message)
		else:
			_end("the server sent something that cannot be read")


func _handle(message: Dictionary) -> void:
	_heard_at = _now
	messages.append(message)
	if message.has("welcome"):
		_handle_welcome(message.welcome)
	elif message.has("goodbye"):
		if not message.goodbye.reason in ["TIMED_OUT", "TOO_SLOW"]:
			_end(message.goodbye.detail if message.goodbye.detail else "left")
	elif not _is_welcomed:
		return
	elif message.has("snapshot"):
		_timeline.add(message.snapshot)
	elif message.has("scenery"):
		for description: Dictionary in message.scenery.entities:
			_timeline.mark_described(description.id)
	else:
		_notices += 1
		if message.get("event", {}).get("dismounted", {}).get("player") == _welcome.entity:
			_inputs.forget_held()


func _handle_welcome(welcome: Dictionary) -> void:
	if _welcome and not _is_welcomed:
		_stats.resumes += 1
		var missed := mini(_requests - int(welcome.requests_received), _last_requests.size())
		var lost := _last_requests.slice(_last_requests.size() - missed)
		_last_requests.clear()
		_requests = welcome.requests_received
		for message: Dictionary in lost:
			if not message.keys()[0] in ["steer", "camera", "buttons"]:
				_send_request(message)
	_welcome = welcome
	_is_welcomed = true
	_notices = welcome.notices_sent
	state = HelipadClient.State.PLAYING
	_timeline.start(welcome)
	_inputs.start(welcome.limits)


func _watch_connection() -> void:
	var is_closed := _socket.state == Socket.State.CLOSED and _inbox.is_empty()
	if _socket.state == Socket.State.UNTRUSTED:
		is_untrusted = true
		_end(_dialer.distrust)
	elif not _welcome:
		if is_closed:
			_end(_socket.close_reason())
	elif _is_welcomed:
		if not is_closed and _now - _heard_at < maxf(SILENCE_SECONDS, 3.0 / _welcome.snapshot_rate):
			return
		if _is_leaving:
			_end("left")
			return
		state = HelipadClient.State.RESUMING
		_open()
	elif _now - _heard_at > GIVE_UP_SECONDS:
		_end("the server has not answered for %d s" % GIVE_UP_SECONDS)
	elif _now - _opened_at > (RETRY_SECONDS if is_closed else ATTEMPT_SECONDS):
		_open()


func _send_request(message: Dictionary) -> void:
	_requests += 1
	_last_requests.append(message)
	if _last_requests.size() > KEPT_REQUESTS:
		_last_requests.pop_front()
	_send(message)


func _send(message: Dictionary) -> void:
	_outbox.append([_now + _delay, JSON.stringify(message, "", false, true).to_utf8_buffer()])


func _flush(until: float) -> void:
	while _outbox and _outbox[0][0] <= until:
		_socket.send(_outbox.pop_front()[1], true)


func _end(reason: String) -> void:
	state = HelipadClient.State.ENDED
	ending = reason
	if _socket:
		_socket.close()
