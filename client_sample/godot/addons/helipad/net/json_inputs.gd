extends RefCounted
## Turns inputs into the protocol's JSON messages, and holds them back until the server's rate limits allow them.

## A little under each limit, since packets bunch up on their way.
const MARGIN := 0.9
const MAX_WAITING := 4096

var view_tick := 0.0

var _limits := {}
var _tokens: Dictionary[String, float] = {}
var _held_inputs: Dictionary[String, Dictionary] = {}
var _buttons: Array[String] = []
var _waiting: Array[Dictionary] = []


func add(name: StringName, arguments: Array) -> void:
	match name:
		&"steer":
			var steer := {x = arguments[0], y = arguments[1], additional_axis = arguments[3]}
			if arguments[2] != null:
				steer.yaw = arguments[2]
			_hold("steer", steer)
		&"look":
			_hold("camera", {rotation = arguments.slice(0, 4), position = arguments.slice(4)})
		&"hold":
			_set_button(arguments[0], arguments[1])
		&"ride", &"interact", &"grab":
			_replace(name, {entity = arguments[0]})
		&"jump", &"dismount":
			_replace(name, {})
		&"use":
			_queue("use", {down = arguments[0]})
		&"rename":
			_queue("rename", {name = arguments[0]})
		&"send_to":
			_queue("send_to", {entity = arguments[0], type = arguments[1], arg = JSON.parse_string(arguments[2])})
		&"query_tiles":
			var points: PackedByteArray = arguments[10]
			var shape := {type = arguments[2], radius = arguments[7], height = arguments[9]}
			shape.merge({size = arguments.slice(8, 10), points = Array(points.to_float64_array())})
			var query := {id = arguments[0], layer = arguments[1], shape = shape, position = arguments.slice(3, 5)}
			_queue("tile_query", query.merged({rotation = arguments[5], scale = arguments[6]}))
		_:
			_queue(name, {})


## Call it on each welcome. The server may have lost the inputs that are held, so they are sent again.
func start(limits: Dictionary) -> void:
	_limits = limits
	for kind: String in _held_inputs:
		_replace(kind, _held_inputs[kind])
	if _buttons:
		_queue_buttons()


## Call it when the server has cleared the steer and the camera.
func forget_held() -> void:
	_held_inputs.clear()


## Removes and returns what may be sent, [param seconds] after the last call.
func take_due(seconds: float) -> Array[Dictionary]:
	for kind: String in _tokens:
		var limit := _limit_of(kind)
		_tokens[kind] = minf(_tokens[kind] + limit.rate * MARGIN * seconds, maxf(limit.burst - 1, 1))
	var due: Array[Dictionary] = []
	var later: Array[Dictionary] = []
	for message: Dictionary in _waiting:
		(due if _take_token(message.keys()[0]) else later).append(message)
	_waiting = later
	return due


func _limit_of(kind: String) -> Dictionary:
	return _limits.get("steer" if kind == "buttons" else kind, {})


func _take_token(kind: String) -> bool:
	if kind in ["send_to", "tile_query"] or not _limit_of(kind):
		return true
	if _tokens.get_or_add(kind, 1.0) < 1:
		return false
	_tokens[kind] -= 1
	return true


func _set_button(button: String, down: bool) -> void:
	if down == (button in _buttons):
		return
	if down:
		_buttons.append(button)
	else:
		_buttons.erase(button)
	_queue_buttons()


func _queue_buttons() -> void:
	var buttons := {held = _buttons.duplicate(), view_tick = view_tick}
	if _held_inputs.has("camera"):
		buttons.camera = _held_inputs.camera
	_queue("buttons", buttons)


func _hold(kind: String, body: Dictionary) -> void:
	if _held_inputs.get(kind) != body:
		_held_inputs[kind] = body
		_replace(kind, body)


func _replace(kind: String, body: Dictionary) -> void:
	_waiting.assign(_waiting.filter(func(message: Dictionary) -> bool: return not message.has(kind)))
	_queue(kind, body)


func _queue(kind: String, body: Dictionary) -> void:
	if _waiting.size() < MAX_WAITING:
		_waiting.append({kind: body})
	else:
		push_error("Helipad: %s: too much is waiting for the server" % kind)
