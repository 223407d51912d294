class_name HelipadPlane
extends RefCounted
## Where a 2D game's pixels lie in the server's 3D world.
##
## The nodes of this addon convert for you. Use [member HelipadClient.plane] for positions of your own.

## True for a view from the side, and false for one from above.
var is_wall := false
var pixels_per_meter := 32.0
## The angle by which the plane is turned about the vertical.
var yaw := 0.0

var _to_world: Transform3D
var _to_pixels: Transform3D


## [param plane] is the protocol's Plane.
func _init(plane := {}) -> void:
	is_wall = plane.get("kind") == "wall"
	pixels_per_meter = plane.get("pixels_per_meter", pixels_per_meter)
	yaw = plane.get("yaw", 0.0)
	var down := Vector3.DOWN if is_wall else Vector3.BACK
	var axes := Basis(Vector3.UP, yaw) * Basis(Vector3.RIGHT, down, Vector3.RIGHT.cross(down))
	_to_world = Transform3D(axes / pixels_per_meter, HelipadEntity.vector_from(plane.get("origin", [])))
	_to_pixels = _to_world.affine_inverse()


func to_world(pixels: Vector2) -> Vector3:
	return _to_world * Vector3(pixels.x, pixels.y, 0)


func to_pixels(position: Vector3) -> Vector2:
	var point := _to_pixels * position
	return Vector2(point.x, point.y)


## For a velocity or a direction.
func vector_to_pixels(vector: Vector3) -> Vector2:
	var turned := _to_pixels.basis * vector
	return Vector2(turned.x, turned.y)


func to_transform_2d(transform: Transform3D) -> Transform2D:
	var flat := _to_pixels * transform
	return Transform2D(atan2(flat.basis.x.y, flat.basis.x.x), Vector2(flat.origin.x, flat.origin.y))
