@icon("icons/client.svg")
class_name HelipadClient
extends Node
## A connection to a Helipad server.
##
## It joins a room, sends the player's inputs, predicts the player's own movement, and resumes after a lost connection.
## Add a [HelipadLevel], a [HelipadSpawner] and a [HelipadInput] beside it, or use it alone:
## [codeblock]
## if await client.join("127.0.0.1:7777", {name = "ada"}) == OK:
##     client.ride()
##     client.steer(Vector2(0, 1))
## [/codeblock]
## It keeps running while the tree is paused. Freeing it leaves the game.

## [method join] has succeeded.
signal joined
## A join has failed, or the game has ended for this client. [member error_message] says why.
signal ended(error: Error)
## The server has stopped answering, and the client is reconnecting.
signal connection_lost
## The server has sent its world afresh: after the join, a resume, a reload, or a move to another room.
signal welcomed
## The client has all the scenery around it, so a loading screen can go.
signal scenery_loaded
signal entity_appeared(entity: HelipadEntity)
## It has left the view, or been hidden or destroyed.
signal entity_gone(entity: HelipadEntity)
## A script has called [code]player.send[/code]. [param sender] is [code]null[/code] for the world's script.
signal message_received(type: String, arg: Variant, sender: HelipadEntity)
## [param entity] is [code]null[/code] for [member shared]. [param value] is [code]null[/code] if the key was removed.
signal shared_changed(entity: HelipadEntity, key: String, value: Variant)
signal public_state_changed(key: String, value: Variant)
signal boarded(player: HelipadEntity, vehicle: HelipadEntity)
signal dismounted(player: HelipadEntity, vehicle: HelipadEntity)
signal mob_hit(player: HelipadEntity, mob: HelipadEntity)
## [param cell] has the [code]layer[/code], [code]x[/code], [code]y[/code], [code]tile[/code] and [code]data[/code].
signal tile_entered(entity: HelipadEntity, cell: Dictionary)
signal tile_left(entity: HelipadEntity, cell: Dictionary)
## An input such as [code]ride[/code] had no effect.
signal refused(input: String, detail: String)
## Any message of the protocol, for what the other signals leave out.
signal server_message(message: Dictionary)

enum State { JOINING, PLAYING, RESUMING, ENDED }
enum Trust {
	ANY,  ## Any certificate, but a password or a token goes only to this machine or to a verified server.
	PIN,  ## Only the self-signed certificate with the [member fingerprint].
	VERIFY,  ## A certificate for the host's name, from the [member authority] or one that Godot trusts.
	INSECURE,  ## Any certificate, even for a password or a token.
}

const Dialer := preload("net/dialer.gd")
const JsonSession := preload("net/json_session.gd")
const NativeSession := preload("net/native_session.gd")
const Session := preload("net/session.gd")
const WorldState := preload("net/world_state.gd")

const GROUP := &"helipad_clients"
const PROCESS_PRIORITY := -100
const _ANSWER_SECONDS := 4.5
# How long a server may hold back a join from an address that has guessed, or created many rooms.
const _JOIN_DELAY_SECONDS := 5.0
const _LEAVE_BEFORE_JOIN_SECONDS := 0.4
# A longer frame is the game's own delay, and does not count against the server.
const _LONGEST_FRAME_SECONDS := 0.5
const _TEXT_OPTIONS: Array[String] = ["name", "room", "create", "password", "token"]
const _ERRORS: Dictionary[String, Error] = {
	"LEFT": OK,
	"SERVER_FULL": ERR_BUSY,
	"NAME_TAKEN": ERR_ALREADY_IN_USE,
	"NO_SUCH_ROOM": ERR_DOES_NOT_EXIST,
	"ACCESS_DENIED": ERR_UNAUTHORIZED,
	"REFUSED": ERR_UNAUTHORIZED,
	"REMOVED": ERR_UNAUTHORIZED,
	"UNSUPPORTED_PROTOCOL": ERR_UNAVAILABLE,
}

## [code]host:port[/code] for UDP, or [code]ws://host:port[/code] or [code]wss://host[/code] for a WebSocket.
@export var address := "127.0.0.1:7777"
## Joins as soon as the node is ready.
@export var auto_join := false
## If it is empty, the server picks one.
@export var player_name := ""
## The name or code of the room to join. If it is empty, the server picks one.
@export var room := ""
## If it is off, the player's own body is interpolated like any other.
@export var predict := true
@export_group("Certificate")
@export var trust := Trust.ANY
## The SHA-256 fingerprint that the server logs as it starts.
@export var fingerprint := ""
@export var authority: X509Certificate
@export_group("Simulated Link", "link_")
## Delays each packet in both directions, so the round trip grows by twice this. It takes effect at the next join.
@export_range(0, 1, 0.005, "or_greater", "suffix:s") var link_delay := 0.0
@export_range(0, 0.2, 0.005, "or_greater", "suffix:s") var link_jitter := 0.0
## The share of packets to drop.
@export_range(0, 1, 0.01) var link_loss := 0.0

var state := State.ENDED
## Why the last join failed or the last game ended, for a person to read.
var error_message := ""
## The name or code of the room that the client is in, which friends can join.
var current_room: String:
	get:
		return welcome.get("room", "")
## The player's character. It is [code]null[/code] for a spectator, and briefly after [signal welcomed].
var me: HelipadEntity:
	get:
		return entities.get(int(welcome.get("entity", 0)))
## The vehicle that the player sits in, or [code]null[/code].
var vehicle: HelipadEntity:
	get:
		var rider := me
		return entities.get(rider.carrier) if rider and rider.seat >= 0 else null
## Everything in view, by id.
var entities: Dictionary[int, HelipadEntity] = {}
## Whether the player's character or vehicle is being predicted.
var predicting: bool:
	get:
		return _session.is_predicting()
## The protocol's Welcome, with the world's name, rates and [code]buttons[/code].
var welcome: Dictionary:
	get:
		return _world.welcome
## What scripts have put into [code]helipad.publicState[/code].
var public_state: Dictionary:
	get:
		return _world.public_state
## What scripts have put into [code]helipad.world.shared[/code].
var shared: Dictionary:
	get:
		return _world.shared_of(0)
## The protocol's Joint for each joint in view, by id.
var joints: Dictionary[int, Dictionary]:
	get:
		return _world.joints
## The plane of a 2D game.
var plane: HelipadPlane:
	get:
		return _world.plane
var is_scenery_complete: bool:
	get:
		return _world.is_complete
## The server's tick at which the player's own body is shown.
var tick: float:
	get:
		return _session.tick

static var _has_warned := false
# The server takes a moment to free the name of a client that was freed, as when a scene is reloaded.
static var _name_is_free_at := 0.0

var _session := Session.new()
var _world := WorldState.new()
var _dialer: Dialer
var _join := {}
var _scenery := PackedByteArray()
var _joins := 0
var _deadline := 0.0
var _last_frame_at := 0.0
var _error := OK
var _has_joined := false
# Empty until the join has an outcome.
var _outcome: Array[Error] = []
var _unannounced: Array[Dictionary] = []
var _answers: Dictionary[int, Array] = {}
var _queries: Array[int] = []
var _last_query := 0


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = PROCESS_PRIORITY
	add_to_group(GROUP)


func _ready() -> void:
	if auto_join and await join() != OK:
		push_warning("Helipad: %s" % error_message)


func _process(_delta: float) -> void:
	if state == State.ENDED:
		return
	_deadline += maxf(_now() - _last_frame_at - _LONGEST_FRAME_SECONDS, 0)
	_last_frame_at = _now()
	if _dialer:
		_dial()
	else:
		_update()
	var delay := _JOIN_DELAY_SECONDS if _session.has_connected else 0.0
	if state == State.JOINING and not welcome and _now() > _deadline + delay:
		_end(ERR_CANT_CONNECT, "no server answers")


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and state != State.ENDED:
		_session.abandon(_now())
		_name_is_free_at = _now() + _LEAVE_BEFORE_JOIN_SECONDS
		_remove_all()


## Joins a server, by default the one at [member address]. Await it. It gives an error within 5 s if no server is there,
## or 10 s if the server does not answer the join, and [member error_message] says why. A client that is in a game
## leaves it first. The error is [constant ERR_SKIP] if a later join or leave has taken over.[br]
## The options are [code]name[/code], [code]data[/code], [code]room[/code], [code]create[/code] (a world's name, or ""),
## [code]password[/code], [code]token[/code], [code]spectate[/code] and [code]scenery[/code].
func join(server := "", options := {}) -> Error:
	_joins += 1
	var number := _joins
	if state == State.PLAYING:
		# Until the server has heard, the player's name is taken.
		await _leave_by(_now() + _LEAVE_BEFORE_JOIN_SECONDS)
	if state != State.ENDED and number == _joins:
		_end(OK, "left")
	if number != _joins:
		return ERR_SKIP
	state = State.JOINING
	error_message = ""
	_has_joined = false
	_outcome = []
	var outcome := _outcome
	_last_frame_at = _now()
	_deadline = _last_frame_at + _ANSWER_SECONDS
	_session = Session.new()
	_world = WorldState.new()
	var problem := _read_options(options)
	if problem or not is_inside_tree():
		_end(ERR_INVALID_PARAMETER, problem if problem else "add the client to the tree before it joins")
		return ERR_INVALID_PARAMETER
	var has_secrets := _join.has("password") or _join.has("token")
	_dialer = Dialer.new(self, server if server else address, has_secrets, not NativeSession.is_available())
	address = _dialer.address
	player_name = _join.name
	while outcome.is_empty():
		await _next_frame()
	return outcome[0]


## Removes the player's character. Await it to be sure that the server has heard.
func leave() -> void:
	_joins += 1
	await _leave_by(_now() + _ANSWER_SECONDS)


## +x is right and +y is forward, or up for a pilot and on a ladder. On foot it is relative to the heading
## [param yaw], or else to the last [method look]. [param axis] is from -1 to 1, for a vehicle's script or controller.
func steer(direction: Vector2, yaw := NAN, axis := 0.0) -> void:
	var arguments := [direction.x, direction.y, yaw, axis]
	if is_nan(yaw):
		arguments[2] = null
	_session.input(&"steer", arguments)


## The camera's rotation, which a helicopter turns to match. Only a spectator gives a [param position].
func look(rotation: Quaternion, position := Vector3.INF) -> void:
	var place := [position.x, position.y, position.z] if position.is_finite() else []
	_session.input(&"look", [rotation.x, rotation.y, rotation.z, rotation.w] + place)


## Presses or releases one of the controller's buttons.
func hold(button: String, down: bool) -> void:
	_session.input(&"hold", [button, down])


func jump() -> void:
	_session.input(&"jump", [])


## Takes a seat, by default in the nearest vehicle in reach.
func ride(target: HelipadEntity = null) -> void:
	_session.input(&"ride", [target.id if target else 0])


func dismount() -> void:
	_session.input(&"dismount", [])


## Calls the entity's [code]onInteract[/code], by default that of the nearest in reach.
func interact(target: HelipadEntity = null) -> void:
	_session.input(&"interact", [target.id if target else 0])


func grab(target: HelipadEntity = null) -> void:
	_session.input(&"grab", [target.id if target else 0])


func release() -> void:
	_session.input(&"release", [])


## Presses or releases the button of what the player holds.
func use(down: bool) -> void:
	_session.input(&"use", [down])


## Changes the name that all clients see. Saves and scripts go on knowing the player by the name of its join.
func rename(display_name: String) -> void:
	_session.input(&"rename", [display_name])


## Sends a message to the script of [param target], by default to the world's. [param arg] travels as JSON, in which
## a vector is an object with [code]x[/code], [code]y[/code] and [code]z[/code], and an entity is its id.
func send(type: String, arg: Variant = null, target: HelipadEntity = null) -> void:
	_session.input(&"send_to", [target.id if target else 0, type, JSON.stringify(_plain(arg), "", false, true)])


## Asks which cells of a tile layer a circle, rectangle, capsule or convex shape overlaps. Await it. Each cell has its
## [code]x[/code], [code]y[/code], [code]tile[/code] and [code]data[/code]. It gives none if the server refuses.
func query_tiles(layer: String, shape: Shape2D, transform: Transform2D) -> Array:
	var type := shape.get_class().trim_suffix("Shape2D").trim_suffix("Polygon").to_lower()
	if not type in ["circle", "rectangle", "capsule", "convex"] or state == State.ENDED:
		push_error("Helipad: query_tiles needs a game, and a circle, a rectangle, a capsule or a convex polygon")
		return []
	var points := PackedFloat64Array()
	if shape is ConvexPolygonShape2D:
		for point: Vector2 in (shape as ConvexPolygonShape2D).points:
			points.append_array([point.x, point.y])
	_last_query += 1
	var id := _last_query
	var size := shape.get_rect().size
	var arguments := [id, layer, type, transform.origin.x, transform.origin.y, transform.get_rotation()]
	arguments += [transform.x.length(), size.x / 2, size.x, size.y, points.to_byte_array()]
	if _session.input(&"query_tiles", arguments):
		_queries.append(id)
	while id in _queries:
		await _next_frame()
	var cells: Array = _answers.get(id, [])
	_answers.erase(id)
	return cells


## The first entity in view that has this name, or [code]null[/code].
func find(entity_name: String) -> HelipadEntity:
	for entity: HelipadEntity in entities.values():
		if entity.name == entity_name:
			return entity
	return null


## [code]bytes_received[/code] and [code]resumes[/code]. With the extension, also [code]round_trip[/code],
## [code]loss[/code], [code]corrections[/code] and [code]last_correction[/code].
func stats() -> Dictionary[String, float]:
	return _session.stats()


## What the scenery messages since the welcome have said of tiles and of removed nodes. [HelipadLevel] uses it.
func level_changes() -> Dictionary:
	return _world.level_changes()


## The fixed scenery that the client holds. Give it to a later [method join] to spare the download.
func export_scenery() -> PackedByteArray:
	return _session.scenery()


static func _now() -> float:
	return Time.get_ticks_usec() / 1e6


static func _plain(value: Variant) -> Variant:
	match typeof(value):
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return {x = value.x, y = value.y}
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return {x = value.x, y = value.y, z = value.z}
		TYPE_QUATERNION:
			return {x = value.x, y = value.y, z = value.z, w = value.w}
		TYPE_ARRAY, TYPE_PACKED_VECTOR2_ARRAY, TYPE_PACKED_VECTOR3_ARRAY:
			return ([] + Array(value)).map(_plain)
		TYPE_DICTIONARY:
			var entries := {}
			for key: Variant in value:
				entries[key] = _plain(value[key])
			return entries
	return value.id if value is HelipadEntity else value


# What follows an await then runs outside this node's own code, and so may free it.
static func _next_frame() -> Signal:
	return (Engine.get_main_loop() as SceneTree).process_frame


func _leave_by(deadline: float) -> void:
	if state == State.ENDED:
		return
	var session := _session
	_error = OK
	var is_sent := session.input(&"leave", [])
	while is_sent and session == _session and _now() < deadline:
		await _next_frame()
	if session == _session:
		_end(OK, "left")


# Returns what is wrong with them.
func _read_options(options: Dictionary) -> String:
	_join = {"name": player_name, "room": "" if options.has("create") else room}
	_scenery = PackedByteArray()
	for key: String in options:
		var value: Variant = options[key]
		if key in _TEXT_OPTIONS and (value is String or value is StringName):
			_join[key] = str(value)
		elif key == "data" or (key == "spectate" and value is bool):
			_join[key] = value
		elif key == "scenery" and value is PackedByteArray:
			_scenery = value
		else:
			return "join has no option \"%s\" that takes a %s" % [key, type_string(typeof(value))]
	for key: String in ["password", "token"]:
		if not _join.get(key):
			_join.erase(key)
	return ""


func _dial() -> void:
	_dialer.poll()
	if _dialer.error != OK:
		_end(_dialer.error, _dialer.error_message)
	elif _dialer.is_ready and (_now() >= _name_is_free_at or not _join.name):
		_error = ERR_CANT_CONNECT
		_session = _new_session()
		_dialer = null
		if _session.state == State.ENDED:
			_end(ERR_INVALID_PARAMETER, _session.ending)


func _new_session() -> Session:
	if NativeSession.is_available():
		return NativeSession.new(_dialer, _join, _scenery, predict, [link_delay, link_jitter, link_loss])
	if not _has_warned:
		_has_warned = true
		push_warning("Helipad: the extension is not available here, so the game runs over JSON without prediction")
	return JsonSession.new(_dialer, _join, link_delay)


# A signal's listener may leave or join again, and the old session then has nothing more to say.
func _update() -> void:
	var session := _session
	session.update(_now())
	for message: Dictionary in session.messages:
		_apply(message)
		if session != _session:
			return
	_apply_scene()
	if session == _session:
		_unannounced += session.messages
	# Until the join has returned, its caller could not connect to the signals.
	while _has_joined and _unannounced and session == _session:
		_announce(_unannounced.pop_front())
	if session == _session:
		_apply_state()


func _apply(message: Dictionary) -> void:
	_world.apply(message)
	if message.has("welcome") and _error == ERR_CANT_CONNECT:
		_error = ERR_CONNECTION_ERROR
	elif message.has("goodbye"):
		_error = _ERRORS.get(message.goodbye.reason, ERR_CONNECTION_ERROR)
	elif message.has("refusal") and not welcome:
		_error = ERR_INVALID_PARAMETER
		if message.refusal.reason in ["INVALID_ARGUMENT", "REQUEST_SIZE_LIMIT_EXCEEDED"]:
			_end(_error, message.refusal.detail)


func _apply_scene() -> void:
	var session := _session
	var gone: Array[HelipadEntity] = []
	for index: int in range(0, session.gone.size(), 2):
		_remove(session.gone[index], session.gone[index + 1], gone)
	for entity: HelipadEntity in gone:
		entity_gone.emit(entity)
	var appeared: Array[HelipadEntity] = []
	for id: int in session.described:
		_describe(id, appeared)
	for id: int in session.teleported:
		if entities.has(id):
			entities[id].teleported.emit()
	for entity: HelipadEntity in appeared:
		if session == _session:
			entity_appeared.emit(entity)


func _describe(id: int, appeared: Array[HelipadEntity]) -> void:
	if not _world.descriptions.has(id) or state == State.ENDED or _dialer:
		return
	var entity: HelipadEntity = entities.get(id)
	if not entity:
		entity = HelipadEntity.new()
		entity.id = id
		entity._session = _session
		entity._plane = plane
		entities[id] = entity
		appeared.append(entity)
	entity.description = _world.descriptions[id]
	entity.shared = _world.shared_of(id)


func _remove(id: int, last_transform: Transform3D, gone: Array[HelipadEntity]) -> void:
	if entities.has(id):
		gone.append(entities[id])
		entities[id]._leave(last_transform)
		entities.erase(id)


func _entity(id: float) -> HelipadEntity:
	return entities.get(int(id))


func _announce(message: Dictionary) -> void:
	server_message.emit(message)
	var body: Dictionary = message.values()[0] if message else {}
	var public_changes: Dictionary = body.get("public_state", {})
	for key: String in public_changes:
		public_state_changed.emit(key, public_changes[key])
	if message.has("welcome"):
		welcomed.emit()
	elif message.has("scenery"):
		_announce_scenery(body)
	elif message.has("event"):
		_announce_event(body)
	elif message.has("tile_answer"):
		_answers[int(body.id)] = body.cells
		# Answers keep their order, so the queries before this one were refused.
		_queries = _queries.slice(_queries.find(int(body.id)) + 1)
	elif message.has("refusal"):
		if body.message == "tile_query":
			_queries = _queries.slice(body.count)
		refused.emit(body.message, body.detail)


func _announce_scenery(scenery: Dictionary) -> void:
	for change: Dictionary in scenery.get("shared", []):
		var entity := _entity(change.entity)
		if not entity and change.entity != 0:
			continue
		if entity:
			entity.shared = _world.shared_of(entity.id)
		var values: Dictionary = change["values"]
		for key: String in values:
			if entity:
				entity.shared_changed.emit(key, values[key])
			shared_changed.emit(entity, key, values[key])
	if scenery.get("complete"):
		scenery_loaded.emit()


func _announce_event(event: Dictionary) -> void:
	if event.has("script_message"):
		var message: Dictionary = event.script_message
		message_received.emit(message.type, message.get("arg"), _entity(message.entity))
	elif event.has("mob_hit"):
		mob_hit.emit(_entity(event.mob_hit.player), _entity(event.mob_hit.mob))
	for seat_signal: Signal in [boarded, dismounted]:
		var change: Dictionary = event.get(seat_signal.get_name(), {})
		if change:
			seat_signal.emit(_entity(change.player), _entity(change.vehicle))
	for tile_signal: Signal in [tile_entered, tile_left]:
		var cell: Dictionary = event.get(tile_signal.get_name(), {})
		if cell:
			tile_signal.emit(_entity(cell.entity), cell)


func _apply_state() -> void:
	if _session.state == State.ENDED:
		_end(ERR_UNAUTHORIZED if _session.is_untrusted else _error, _session.ending)
	elif _has_joined:
		var was_playing := state == State.PLAYING
		state = _session.state
		if was_playing and state == State.RESUMING:
			connection_lost.emit()
	elif welcome and (me or welcome.entity == 0):
		_has_joined = true
		state = State.PLAYING
		_outcome.append(OK)
		joined.emit()


func _end(error: Error, reason: String) -> void:
	if _session.state != State.ENDED:
		_session.abandon(_now())
	_session = Session.new()
	_dialer = null
	_world.is_complete = false
	_queries.clear()
	_unannounced.clear()
	_outcome.append(ERR_SKIP if error == OK else error)
	_error = error
	error_message = reason if _has_joined or error == OK else "could not join %s: %s" % [address, reason]
	state = State.ENDED
	_remove_all()
	ended.emit(error)


func _remove_all() -> void:
	var gone: Array[HelipadEntity] = []
	for id: int in entities.keys():
		_remove(id, entities[id].transform, gone)
	for entity: HelipadEntity in gone:
		entity_gone.emit(entity)
