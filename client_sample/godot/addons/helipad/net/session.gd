extends RefCounted
## What [HelipadClient] needs of a connection. The inputs are those of helipad.h, by their names there.

const Dialer := preload("dialer.gd")
const Socket := preload("socket.gd")

var state := HelipadClient.State.JOINING
## Why it has ended.
var ending := ""
var is_untrusted := false
## Whether a socket has ever opened.
var has_connected := false
## The rest is of the last update. Entities are given by id, and each that has gone is followed by its transform.
var tick := 0.0
var messages: Array[Dictionary] = []
var gone := []
var described := []
var teleported := []


## [param _now] is in seconds.
func update(_now: float) -> void:
	pass


## Whether it will be sent.
func input(_name: StringName, _arguments: Array) -> bool:
	return false


## Null if it is not in view.
func transform_of(_id: int) -> Variant:
	return null


## Until the entity goes, each of its moves calls [param _move] with its transform times [param _origin]. Null ends that.
func follow(_id: int, _move: Variant, _origin: Transform3D) -> void:
	pass


## Its velocity, carrier, seat and stance, or empty.
func entity_state(_id: int) -> Array:
	return []


## Its height and then the name and value of each field, or empty.
func controller(_id: int) -> Array:
	return []


func is_predicting() -> bool:
	return false


func stats() -> Dictionary[String, float]:
	return {}


func scenery() -> PackedByteArray:
	return PackedByteArray()


## Sends a leave without waiting for the answer, and closes the sockets.
func abandon(_now: float) -> void:
	pass
