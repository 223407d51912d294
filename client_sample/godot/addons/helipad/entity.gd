class_name HelipadEntity
extends RefCounted
## Something in the server's world that this client sees.
##
## [HelipadClient] makes one for each entity in view, and updates it before any other node's [method Node._process].

## A key of [member shared] has changed. [param value] is [code]null[/code] if it was removed.
@warning_ignore("unused_signal")
signal shared_changed(key: String, value: Variant)
## It has been placed somewhere else, so a camera should not glide after it.
@warning_ignore("unused_signal")
signal teleported

enum Stance { NONE, GROUNDED, AIRBORNE, CLIMBING, SEATED }

const Session := preload("net/session.gd")

var id := 0
var name: String:
	get:
		return description.name
## [code]solid[/code], [code]platform[/code], [code]crate[/code], [code]helicopter[/code], [code]mob[/code],
## [code]trigger[/code] or [code]character[/code].
var kind: String:
	get:
		return description.kind
## The [code]data[/code] of the world file, or what the player joined with.
var data: Variant:
	get:
		return description.get("data")
## The protocol's Description, which also has the shape and the seats.
var description := {}
## What scripts have put into the entity's [code]shared[/code].
var shared := {}
## Where to draw it now. The origin is a character's feet, and otherwise the centre of the shape.
var transform: Transform3D:
	get:
		var found: Variant = _session.transform_of(id)
		return found if found != null else _last_transform
## The same in pixels.
var transform_2d: Transform2D:
	get:
		return _plane.to_transform_2d(transform)
var velocity: Vector3:
	get:
		return _state(0, Vector3.ZERO)
## In pixels a second.
var velocity_2d: Vector2:
	get:
		return _plane.vector_to_pixels(velocity)
## The id of the platform or vehicle that it rides, or of the player who holds it, or 0.
var carrier: int:
	get:
		return _state(1, 0)
## 0 is the pilot's, and -1 is none.
var seat: int:
	get:
		return _state(2, -1)
var stance: Stance:
	get:
		return _state(3, Stance.NONE)
## The state of its controller, with a character's [code]height[/code]. Other bodies show only their shared fields.
var controller: Dictionary:
	get:
		var items := _session.controller(id)
		var fields := {height = items[0]} if items and kind == "character" else {}
		for index: int in range(1, items.size(), 2):
			fields[items[index]] = items[index + 1]
		return fields
## The node that moves with it. See [method attach].
var node: Node

var _session: Session
var _plane: HelipadPlane
var _last_transform := Transform3D.IDENTITY
var _move: Callable
var _node_2d: Node2D
var _offset := Vector3.ZERO
var _origin := Transform3D.IDENTITY
var _scale_2d := Transform2D.IDENTITY


## Makes a [Node2D] or a [Node3D] move with this entity. It must be in the tree, and it keeps its scale.
## [param origin] is where the node is relative to the entity, in metres.
func attach(moved: Node, origin := Transform3D.IDENTITY, turns := true) -> void:
	if is_instance_valid(node):
		node.tree_entered.disconnect(_follow)
		node.tree_exiting.disconnect(_unfollow)
	node = moved
	node.tree_entered.connect(_follow)
	node.tree_exiting.connect(_unfollow)
	node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_node_2d = moved as Node2D
	_origin = origin if turns else Transform3D.IDENTITY
	_offset = origin.origin
	_move = _move_upright
	if turns and _node_2d:
		var axes := _node_2d.global_transform
		_scale_2d = Transform2D(axes.x, axes.y, Vector2.ZERO).rotated(-axes.x.angle())
		_move = _move_2d
	elif turns:
		var axes := (moved as Node3D).global_basis
		_origin.basis *= rotation_of(axes).transposed() * axes
		_move = (moved as Node3D).set_global_transform
	_follow()


## Puts [member node] where the entity is. That happens by itself whenever the entity has moved.
func move_node() -> void:
	if is_instance_valid(node) and node.is_inside_tree():
		_move.call(transform * _origin)


## The rotation in a scaled or mirrored basis, as the server takes it.
static func rotation_of(axes: Basis) -> Basis:
	var z := axes.z.normalized()
	var x := axes.y.cross(z).normalized()
	return Basis(x, z.cross(x), z)


## From the protocol's list of three numbers, which is empty for zero.
static func vector_from(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2]) if numbers else Vector3.ZERO


## From one of the protocol's messages that has a position and a rotation.
static func transform_from(message: Dictionary) -> Transform3D:
	var q: Array = message.get("rotation", [])
	var rotation := Quaternion(q[0], q[1], q[2], q[3]).normalized() if q else Quaternion.IDENTITY
	return Transform3D(Basis(rotation), vector_from(message.get("position", [])))


func _follow() -> void:
	if node.is_inside_tree():
		_session.follow(id, _move, _origin)
		move_node()


func _unfollow() -> void:
	_session.follow(id, null, _origin)


func _move_2d(place: Transform3D) -> void:
	_node_2d.global_transform = _plane.to_transform_2d(place) * _scale_2d


func _move_upright(place: Transform3D) -> void:
	if _node_2d:
		_node_2d.global_position = _plane.to_pixels(place.origin + _offset)
	else:
		(node as Node3D).global_position = place.origin + _offset


# Another entity may come with the same id.
func _leave(last_transform: Transform3D) -> void:
	_last_transform = last_transform
	_session = Session.new()


func _state(index: int, fallback: Variant) -> Variant:
	var state := _session.entity_state(id)
	return state[index] if state else fallback
