extends RefCounted
## Builds levels at random. Each piece has a plot of its own, on a grid of 6 by 6.

const PLOT = 7.0
const PIXELS = 32.0

var _test
var _random = RandomNumberGenerator.new()
var _root
var _animation
var _prefix


func _init(test, seed_value):
	_test = test
	_random.seed = seed_value
	_prefix = "res://random_%d" % seed_value


func level_3d():
	_start("Node3D")
	var pieces = [_solid, _solid, _solid, _instance, _switched_off, _grid_map, _csg, _animated, _animated, _follower, _follower, _blinking]
	for index in 36:
		var place = Vector3(index % 6 - 2.5, 0, floorf(index / 6.0) - 2.5) * PLOT
		var plot = _add(_root, "Node3D", {position = place, rotation = Vector3(0, _number(-3, 3), 0)})
		plot.scale = Vector3.ONE * _pick([1, 1, 0.8, 1.2])
		pieces[index % pieces.size()].call(plot)
	return _root


func level_2d():
	_start("Node2D")
	_root.set_meta("plane", "wall")
	_root.set_meta("pixels_per_meter", PIXELS)
	for index in 36:
		var plot = _add(_root, "Node2D", {position = Vector2(index % 6 - 2.5, floorf(index / 6.0) - 2.5) * PLOT * PIXELS})
		plot.scale = _pick([Vector2.ONE, Vector2(-1, 1), Vector2.ONE * 1.25])
		_piece_2d(plot, index % 4)
	return _root


func _start(type):
	_root = ClassDB.instantiate(type)
	_root.name = "Level"
	_animation = _test.resource("Animation", {length = 4.0, loop_mode = _pick([Animation.LOOP_LINEAR, Animation.LOOP_PINGPONG])})
	var library = AnimationLibrary.new()
	library.add_animation("move", _animation)
	var player = _add(_root, "AnimationPlayer", {name = "Animations"})
	player.add_animation_library("", library)
	player.autoplay = "move"


func _number(low, high):
	return _random.randf_range(low, high)


func _pick(choices):
	return choices[_random.randi() % choices.size()]


func _vector(size):
	return Vector3(_number(-size, size), _number(-size, size), _number(-size, size))


func _pose(reach = 1.0):
	return Transform3D(Basis.from_euler(_vector(3)), _vector(reach))


func _add(parent, type, properties = {}, scene = _root):
	var node = _test.add(parent, type, properties)
	node.owner = scene
	return node


func _save(resource, extension):
	var path = "%s_%d.%s" % [_prefix, _random.randi(), extension]
	ResourceSaver.save(resource, path, _pick([0, ResourceSaver.FLAG_COMPRESS]))
	return load(path)


func _shape():
	var size = Vector3.ONE * 2 + _vector(1)
	match _random.randi() % 7:
		0:
			return _test.resource("SphereShape3D", {radius = size.x / 2})
		1:
			return _test.resource("CapsuleShape3D", {radius = 0.6, height = 1 + size.y})
		2:
			return _test.resource("CylinderShape3D", {radius = size.x / 2, height = size.y})
		3:
			return _test.resource("ConvexPolygonShape3D", {points = range(14).map(func(_index): return _vector(1.5))})
		4:
			return _save(_test.resource("PrismMesh", {size = size}).create_trimesh_shape(), _pick(["res", "tres"]))
	return _test.resource("BoxShape3D", {size = size})


func _body(parent, type = "StaticBody3D", scene = _root):
	var body = _add(parent, type, {transform = _pose()}, scene)
	for _index in _pick([1, 2]):
		_add(body, "CollisionShape3D", {shape = _shape(), transform = _pose(), disabled = _number(0, 1) < 0.1}, scene)
	return body


func _deck(parent):
	var deck = _add(parent, "AnimatableBody3D", {name = "Deck%d" % _random.randi(), sync_to_physics = false})
	_add(deck, "CollisionShape3D", {shape = _test.resource("BoxShape3D", {size = Vector3(3, 0.5, 2)})})
	return deck


func _solid(plot):
	if _number(0, 1) < 0.2:
		var heights = {map_width = 5, map_depth = 4, map_data = range(20).map(func(_index): return _number(0, 1))}
		_add(_add(plot, "StaticBody3D"), "CollisionShape3D", {shape = _test.resource("HeightMapShape3D", heights)})
	else:
		_body(plot)


func _instance(plot):
	var inner = ClassDB.instantiate("Node3D")
	inner.name = "Prop"
	_body(inner, "StaticBody3D", inner)
	var scene = PackedScene.new()
	scene.pack(inner)
	inner.free()
	var node = _add(plot, _save(scene, _pick(["scn", "tscn"])).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), {transform = _pose()})
	_root.set_editable_instance(node, true)
	node.get_child(0).position += _vector(1)
	_add(node.get_child(0), "CollisionShape3D", {shape = _shape(), position = _vector(1)})


func _switched_off(plot):
	plot.process_mode = Node.PROCESS_MODE_DISABLED
	var body = _body(plot)
	body.disable_mode = _random.randi() % 3
	_body(plot).process_mode = _pick([Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS])
	_body(plot, "Area3D").process_mode = Node.PROCESS_MODE_ALWAYS


func _grid_map(plot):
	var library = MeshLibrary.new()
	var shapes = [BoxShape3D.new(), BoxShape3D.new(), PrismMesh.new().create_convex_shape(), SphereShape3D.new()]
	for item in shapes.size():
		library.create_item(item)
		library.set_item_mesh(item, BoxMesh.new())
		library.set_item_shapes(item, [shapes[item], Transform3D.IDENTITY])
	var grid = _add(plot, "GridMap", {mesh_library = _save(library, "meshlib"), cell_size = Vector3.ONE})
	for _index in 40:
		grid.set_cell_item(Vector3i(_vector(2.5).floor()), _random.randi() % 4, _random.randi() % 24)


func _csg(plot):
	var box = _add(plot, "CSGBox3D", {size = Vector3(3, 1, 3), transform = _pose(0.5), use_collision = true})
	_add(box, "CSGSphere3D", {radius = 1.5, transform = _pose(), radial_segments = _pick([7, 12]), rings = _pick([5, 6])})
	_add(box, "CSGCylinder3D", {radius = 1, cone = _pick([false, true]), transform = _pose()})


func _track(node, property, values, type = Animation.TYPE_VALUE):
	var track = _animation.add_track(type)
	_animation.track_set_path(track, "%s%s" % [_root.get_path_to(node), ":" + property if property else ""])
	_animation.track_set_interpolation_type(track, _pick([Animation.INTERPOLATION_LINEAR, Animation.INTERPOLATION_CUBIC]))
	var margin = _pick([0.0, 0.3]) if values.size() > 2 else 0.0
	for index in values.size():
		_animation.track_insert_key(track, margin + index * (4 - 2 * margin) / (values.size() - 1), values[index], _pick([1.0, 1.0, 2.0, -2.0]))
	return track


func _four(make):
	return range(4).map(func(_index): return make.call())


func _animated(plot):
	var deck = _deck(plot)
	var moved = _pick([deck, plot]) if plot.scale == Vector3.ONE else deck
	_track(deck, "position", _four(_vector.bind(1.0)))
	match _random.randi() % 3:
		0:
			_track(moved, "rotation", _four(_vector.bind(1.5)))
		1:
			_track(moved, "rotation:y", _four(_number.bind(-3, 3)))
		2:
			_track(moved, "", _four(func(): return Quaternion.from_euler(_vector(0.8))), Animation.TYPE_ROTATION_3D)


func _follower(plot):
	var curve = Curve3D.new()
	for index in 4:
		var ahead = Vector3(-sin(index * PI / 2), 0, cos(index * PI / 2)) * 1.2 + _vector(0.3)
		curve.add_point(Vector3(2 * cos(index * PI / 2), _number(-1, 1), 2 * sin(index * PI / 2)), -ahead, ahead)
		curve.set_point_tilt(index, _pick([0, _number(-1, 1)]))
	curve.closed = _pick([false, true])
	curve.up_vector_enabled = _number(0, 1) < 0.8
	var settings = {rotation_mode = _random.randi() % 5, use_model_front = _pick([false, true]), tilt_enabled = _number(0, 1) < 0.8}
	# An entity that does not turn may have its origin elsewhere, and the offset in its shape.
	settings.h_offset = _pick([0, 0.4]) * signf(settings.rotation_mode)
	var follower = _add(_add(plot, "Path3D", {curve = curve}), "PathFollow3D", settings)
	_deck(follower)
	var track = _track(follower, "progress_ratio", [0.0, 1.0])
	_animation.track_set_interpolation_type(track, Animation.INTERPOLATION_LINEAR)


func _blinking(plot):
	var body = _add(plot, "StaticBody3D")
	for _index in 2:
		var track = _track(_add(body, "CollisionShape3D", {shape = _shape(), position = _vector(1.5)}), "disabled", _four(_pick.bind([false, true])))
		_animation.value_track_set_update_mode(track, Animation.UPDATE_DISCRETE)


func _piece_2d(plot, kind):
	var parent = plot
	if kind == 3:
		var curve = Curve2D.new()
		for index in 3:
			curve.add_point(Vector2(index * 50 - 50, _number(-40, 40)), Vector2(-20, 0), Vector2(20, 0))
		parent = _add(_add(plot, "Path2D", {curve = curve}), "PathFollow2D", {rotates = _pick([false, true])})
		_animation.track_set_interpolation_type(_track(parent, "progress_ratio", [0.0, 1.0]), Animation.INTERPOLATION_LINEAR)
	var body = _add(parent, "AnimatableBody2D", {sync_to_physics = false, rotation = _number(-3, 3)})
	var shapes = [
		_test.resource("RectangleShape2D", {size = Vector2(_number(30, 90), _number(20, 60))}),
		_test.resource("CircleShape2D", {radius = _number(15, 40)}),
		_test.resource("CapsuleShape2D", {radius = 15, height = _number(40, 90)}),
	]
	_add(body, "CollisionShape2D", {shape = _pick(shapes), position = Vector2(_number(-30, 30), 0)})
	if kind == 1:
		_add(body, "CollisionPolygon2D", {polygon = range(7).map(func(index): return Vector2.from_angle(index * TAU / 7) * _number(25, 70))})
	elif kind == 2:
		_track(body, "rotation", _four(_number.bind(-3, 3)))
		_track(body, "position", _four(func(): return Vector2(_number(-30, 30), _number(-30, 30))))
