extends RefCounted
## Interpolates between the snapshots of a JSON connection, two snapshots in the past.

const Session := preload("session.gd")

const DELAY_SNAPSHOTS := 2.0
const MAX_DRIFT_SECONDS := 0.5
## The share of its error by which the clock is corrected each second.
const CATCH_UP_RATE := 1.5


class Track:
	var ticks: Array[float] = []
	var transforms: Array[Transform3D] = []
	var states: Array[Dictionary] = []
	## A transform, once it has been shown.
	var shown: Variant
	var move: Variant
	var origin: Transform3D

	func add(tick: float, transform: Transform3D, state: Dictionary) -> void:
		ticks.append(tick)
		transforms.append(transform)
		states.append(state)


var tick := 0.0
var tracks: Dictionary[int, Track] = {}

var _tick_rate := 60.0
var _delay := 0.0
var _newest := 0.0
var _since_newest := 0.0
var _moving: Dictionary[int, Track] = {}
var _described: Dictionary[int, bool] = {}
var _gone := []


func start(welcome: Dictionary) -> void:
	for id: int in tracks.keys():
		_remove(id)
	_tick_rate = welcome.tick_rate
	_delay = DELAY_SNAPSHOTS * _tick_rate / welcome.snapshot_rate
	_newest = welcome.tick
	_since_newest = 0
	tick = _newest - _delay


func mark_described(id: int) -> void:
	if tracks.has(id):
		_described[id] = true
		_moving[id] = tracks[id]


func add(snapshot: Dictionary) -> void:
	for id: int in snapshot.get("left", []):
		_remove(id)
	for state: Dictionary in snapshot.entities:
		var id: int = state.id
		if not tracks.has(id):
			tracks[id] = Track.new()
		var track := tracks[id]
		# The snapshots in between left it out, because it stood still.
		if track.ticks and track.ticks[-1] < _newest:
			track.add(_newest, track.transforms[-1], track.states[-1].merged({teleported = false}, true))
		track.add(snapshot.tick, HelipadEntity.transform_from(state), state)
		_moving[id] = track
	_newest = snapshot.tick
	_since_newest = 0


func state_of(id: int) -> Dictionary:
	return tracks[id].states[0] if tracks.has(id) else {}


## Gives the session its tick, and what has changed.
func advance(seconds: float, session: Session) -> void:
	tick += seconds * _tick_rate
	var error := _newest + _since_newest * _tick_rate - _delay - tick
	tick += error * (1.0 if absf(error) > MAX_DRIFT_SECONDS * _tick_rate else minf(CATCH_UP_RATE * seconds, 1))
	_since_newest += seconds
	session.tick = tick
	session.gone = _gone
	_gone = []
	session.described = []
	session.teleported = []
	for id: int in _moving.keys():
		var track := _moving[id]
		if _described.erase(id) or track.shown == null:
			session.described.append(id)
		while track.ticks.size() > 1 and track.ticks[1] <= tick:
			track.ticks.pop_front()
			track.transforms.pop_front()
			track.states.pop_front()
			if track.states[0].get("teleported"):
				session.teleported.append(id)
		var transform := track.transforms[0]
		if track.ticks.size() == 1:
			_moving.erase(id)
		elif tick > track.ticks[0] and not track.states[1].get("teleported"):
			var share := inverse_lerp(track.ticks[0], track.ticks[1], tick)
			transform = transform.interpolate_with(track.transforms[1], share)
		track.shown = transform
		if track.move:
			track.move.call(transform * track.origin)


func _remove(id: int) -> void:
	if tracks.has(id) and tracks[id].shown != null:
		_gone.append_array([id, tracks[id].shown])
	tracks.erase(id)
	_moving.erase(id)
