extends "support/case.gd"
## Compares what the server reads from Godot's files with what Godot plays.

const RandomScenes = preload("support/random_scenes.gd")
const Rays = preload("support/rays.gd")

## HELIPAD_SEEDS tries more.
var _seeds = maxi(OS.get_environment("HELIPAD_SEEDS").to_int(), 4)


func _pack(root):
	for node in root.find_children("*", "", true, false):
		node.owner = node.owner if node.owner else root
	var scene = PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func _save(root, path):
	root.name = root.name if root.name else "Level"
	ResourceSaver.save(_pack(root), path)
	return path


## The scene in the tree, with its animation stopped at that tick.
func _play(path, tick = 0):
	var level = add(self, ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP).instantiate())
	if level.has_node("Animations"):
		var player = level.get_node("Animations")
		player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
		player.advance(0)
		for _tick in tick:
			player.advance(1 / 60.0)
	for _frame in 4:
		await get_tree().physics_frame
	return level


func _server(arguments, path):
	var output = []
	OS.execute("helipad-server", arguments + ["--world", ProjectSettings.globalize_path(path)], output, true)
	return output[0]


## The poses of the entities after that tick, by name.
func _poses(path, tick):
	var output = _server(["simulate", "--ticks", str(tick), "--every", str(tick)], path)
	var poses = {}
	for line in output.split("\n"):
		for entity in JSON.parse_string(line).entities if line.begins_with("{") else []:
			poses[entity.name] = HelipadEntity.transform_from(entity)
	check(poses, output)
	return poses


func _count_agreeing(path, rays, expected, tick = 0):
	var found = Rays.on_server(self, path, rays, tick)
	var agreeing = Rays.count_agreeing(expected, found)
	var wrong = range(mini(found.size(), rays.size())).filter(func(at): return absf(found[at] - expected[at]) > Rays.TOLERANCE)
	var examples = wrong.slice(0, 24, 6).map(func(at): return [rays[at][0], expected[at], found[at]])
	check(agreeing >= 0.995 * rays.size(), "%s: %d of %d rays agree: %s" % [path, agreeing, rays.size(), examples])
	check(expected.count(-1) < rays.size() - 300, "the rays hit the level")
	return agreeing


func _compare_random(make, rays, cast):
	var agreeing = 0
	for seed_value in _seeds:
		var scene = _pack(RandomScenes.new(self, seed_value + (100 if make == "level_2d" else 0)).call(make))
		var paths = ["tscn", "scn", "packed.scn"].map(func(ending): return "res://%s_%d.%s" % [make, seed_value, ending])
		for path in paths:
			ResourceSaver.save(scene, path, ResourceSaver.FLAG_COMPRESS if "packed" in path else 0)
		var tick = 13 + seed_value * 97 % 450
		var level = await _play(paths[0], tick)
		var expected = cast.call(level, rays)
		for path in paths:
			agreeing += _count_agreeing(path, rays, expected, tick)
		var poses = _poses(paths[2], tick)
		for deck in level.find_children("Deck*", "AnimatableBody3D"):
			var pose = poses[str(deck.name)]
			var turn = pose.basis.get_rotation_quaternion().angle_to(deck.global_basis.get_rotation_quaternion())
			var gap = pose.origin.distance_to(deck.global_position)
			check(turn < 0.01 and gap < 0.01, "%s: %s is off by %f m and %f radians" % [paths[2], level.get_path_to(deck), gap, turn])
		level.free()
	print("  %d of %d rays agree" % [agreeing, 3 * _seeds * rays.size()])


func test_random_3d_scenes():
	await _compare_random("level_3d", Rays.grid(22, 70), Rays.in_godot)


func test_random_2d_scenes():
	var rays = []
	for index in 2400:
		var x = (index % 400 + 0.37) * 0.11 - 22
		var top = (floorf(index / 400.0) - 2) * RandomScenes.PLOT
		rays.append([Vector3(x, top, 0), Vector3(x, top - RandomScenes.PLOT, 0)])
	await _compare_random("level_2d", rays, Rays.in_godot_2d.bind(RandomScenes.PIXELS))


func _model_of_meshes(names):
	var root = ClassDB.instantiate("Node3D")
	root.name = "Yard"
	for index in names.size():
		var mesh = [TorusMesh, PrismMesh][index % 2].new()
		var place = Vector3(index % 4 - 1.5, index * 0.1, floorf(index / 4.0) - 1.5) * 3
		var node = add(root, "MeshInstance3D", {name = names[index], position = place, rotation = Vector3(0.3, index, 0)})
		node.mesh = ArrayMesh.new()
		node.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, mesh.get_mesh_arrays())
	return root


func _write_model(root, path, settings = {}):
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	document.append_from_scene(root, state)
	document.write_to_filesystem(state, path)
	root.free()
	var import = ConfigFile.new()
	import.set_value("remap", "importer", "scene")
	import.set_value("remap", "importer_version", 1)
	for key in settings.merged({"meshes/generate_lods": false}):
		import.set_value("params", key, settings.get(key, false))
	import.save(path + ".import")


func test_models_collide_as_godot_imports_them():
	var names = ["a-col", "b_convcol", "c-convcolonly", "d-ColOnly2", "e$col", "f-col_001", "g", "h-noimp", "twin", "twin-col", "i-rigid"]
	_write_model(_model_of_meshes(names), "res://named.glb", {"nodes/root_scale": 1.25})
	var dialog = {}
	for type in range(1, 8):
		var sizes = {"primitive/position": Vector3(0.3, 0, 0), "primitive/rotation": Vector3(20, 30, 40), "primitive/height": 2.5}
		dialog["PATH:m%d" % type] = sizes.merged({"generate/physics": true, "physics/shape_type": type})
	dialog["PATH:m0"] = {"generate/physics": true}
	dialog["PATH:m8"] = {"generate/physics": true, "import/skip_import": true}
	dialog["PATH:m9"] = {"generate/physics": true, "physics/body_type": 2, "physics/shape_type": 3}
	names = range(10).map(func(index): return "m%d" % index)
	_write_model(_model_of_meshes(names), "res://dialog.glb", {"_subresources": {"nodes": dialog}, "nodes/root_scale": 0.8})
	var decomposed = {"PATH:ring": {"generate/physics": true, "physics/shape_type": 0}}
	_write_model(_model_of_meshes(["ring"]), "res://decomposed.glb", {"_subresources": {"nodes": decomposed}})
	var bodies = _model_of_meshes(["drawn"])
	var shapes = [BoxShape3D.new(), SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new()]
	shapes += [PrismMesh.new().create_convex_shape(), TorusMesh.new().create_trimesh_shape()]
	for index in shapes.size():
		var body = add(bodies, ["StaticBody3D", "AnimatableBody3D"][index % 2], {position = Vector3(index * 2.5 - 6, 0, 0)})
		add(body, "CollisionShape3D", {shape = shapes[index], position = Vector3(0, 1, 1), rotation = Vector3(1, 0, 0.4)})
	add(add(bodies, "Area3D", {position = Vector3(0, 0, 5)}), "CollisionShape3D", {shape = shapes[0]})
	_write_model(bodies, "res://bodies.gltf")
	OS.execute(OS.get_environment("HELIPAD_GODOT"), ["--headless", "--path", ProjectSettings.globalize_path("res://"), "--import"])

	var root = ClassDB.instantiate("Node3D")
	var files = ["named.glb", "dialog.glb", "decomposed.glb", "bodies.gltf"]
	for index in files.size():
		var place = Vector3(index % 2 - 0.5, 0, floorf(index / 2.0) - 0.5) * 16
		var model = add(root, load("res://" + files[index]).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), {position = place})
		model.owner = root
		root.set_editable_instance(model, true)
	root.get_child(0).get_node("a").position.y += 2
	root.get_child(0).get_node("i-rigid").freeze = true
	root.get_child(0).get_node("i-rigid").position.y += 1
	add(add(root.get_child(0).get_node("g"), "StaticBody3D"), "CollisionShape3D", {shape = shapes[0]})
	var path = _save(root, "res://models.tscn")
	var rays = Rays.grid(16, 100)
	var expected = Rays.in_godot(await _play(path), rays)
	print("  %d of %d rays agree" % [_count_agreeing(path, rays, expected), rays.size()])

	for file in DirAccess.get_files_at("res://.godot/imported"):
		if file.begins_with("decomposed"):
			DirAccess.remove_absolute("res://.godot/imported/" + file)
	check("ring/StaticBody3D/CollisionShape3D (the import dialog decomposes" in _server(["check"], path), "it is refused")


func test_a_moved_file_and_a_renamed_node_are_followed():
	for extension in ["tscn", "scn"]:
		var inner = ClassDB.instantiate("Node3D")
		add(add(inner, "StaticBody3D", {name = "Old"}), "CollisionShape3D", {shape = BoxShape3D.new()})
		var inner_path = _save(inner, "res://inner." + extension)
		var uid = ResourceUID.create_id()
		ResourceSaver.set_uid(inner_path, uid)
		ResourceUID.add_id(uid, inner_path)
		var outer = ClassDB.instantiate("Node3D")
		var instance = add(outer, load(inner_path).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE))
		instance.owner = outer
		outer.set_editable_instance(instance, true)
		instance.get_node("Old").position.x = 5
		add(instance.get_node("Old"), "CollisionShape3D", {name = "Added", shape = BoxShape3D.new(), position = Vector3.UP})
		var path = _save(outer, "res://outer." + extension)

		inner = load(inner_path).instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
		inner.get_node("Old").name = "New"
		DirAccess.make_dir_absolute("res://moved")
		ResourceSaver.set_uid(_save(inner, "res://moved/prop." + extension), uid)
		DirAccess.remove_absolute(inner_path)
		if extension == "tscn":
			# Only the editor writes this.
			var text = FileAccess.get_file_as_string(path).replace(' path="res://inner', ' uid="%s" path="res://inner' % ResourceUID.id_to_text(uid))
			FileAccess.open(path, FileAccess.WRITE).store_string(text)
		else:
			var bytes = FileAccess.get_file_as_bytes(path)
			bytes.encode_s64((bytes.hex_encode().find("inner.scn".to_ascii_buffer().hex_encode()) >> 1) + 10, uid)
			FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
		var tops = Rays.on_server(self, path, [0, 5].map(func(x): return [Vector3(x, 10, 0), Vector3(x, -10, 0)]))
		check(tops == [-1.0, 8.5], [extension, tops])


func _crate(parent, type, properties):
	var crate = add(parent, "RigidBody" + type, properties)
	add(crate, "CollisionShape" + type, {shape = resource("BoxShape3D" if type == "3D" else "RectangleShape2D")})
	return crate


func _join(root, type, a, b, properties):
	var joint = add(root, type, properties)
	joint.node_a = joint.get_path_to(a) if a else NodePath()
	joint.node_b = joint.get_path_to(b) if b else NodePath()


func _compare_crates(root, file, tolerance):
	var path = _save(root, file)
	var level = add(self, load(path).instantiate())
	# The signal comes before each step.
	for _frame in 61:
		await get_tree().physics_frame
	var poses = _poses(path, 60)
	for crate in level.get_children().filter(func(node): return node is RigidBody2D or node is RigidBody3D):
		var expected = crate.position if crate is RigidBody3D else Vector3(crate.position.x, -crate.position.y, 0) / 32
		var found = poses[str(crate.name)].origin
		check(found.distance_to(expected) < tolerance, "%s is at %s, and in Godot at %s" % [crate.name, found, expected])


func test_bodies_and_joints_move_as_in_godot_3d():
	var root = ClassDB.instantiate("Node3D")
	var ground = add(root, "StaticBody3D", {position = Vector3(0, -0.5, 0), collision_layer = 2})
	add(ground, "CollisionShape3D", {shape = resource("BoxShape3D", {size = Vector3(200, 1, 200)})})
	var belt = add(root, "StaticBody3D", {position = Vector3(0, 1, -10), rotation = Vector3(0, 1, 0), constant_linear_velocity = Vector3(2, 0, 0)})
	add(belt, "CollisionShape3D", {shape = resource("BoxShape3D", {size = Vector3(8, 1, 8)})})
	_crate(root, "3D", {name = "Carried", position = Vector3(0, 2, -10)})
	_crate(root, "3D", {name = "FallsThrough", position = Vector3(-10, 0.5, -10)})
	_crate(root, "3D", {name = "Light", position = Vector3(-15, 9, -10), gravity_scale = 0.3})
	_crate(root, "3D", {name = "Locked", position = Vector3(-20, 9, -10), axis_lock_linear_y = true, linear_velocity = Vector3(1, 0, 0)})
	for friction in [0.2, 0.5, 1.0]:
		var sliding = {name = "Slides%d" % (friction * 10), position = Vector3(10, 0.5, -20 * friction - 10), collision_layer = 0, collision_mask = 2}
		var material = resource("PhysicsMaterial", {friction = friction})
		_crate(root, "3D", sliding.merged({linear_velocity = Vector3(5, 0, 0), lock_rotation = true, physics_material_override = material}))
	var anchor = add(root, "StaticBody3D", {name = "Anchor"})
	var settings = [
		["HingeJoint3D", {"angular_limit/enable": true, "angular_limit/lower": -0.2, "angular_limit/upper": 0.6}],
		["HingeJoint3D", {"motor/enable": true, "motor/target_velocity": 1.0, "motor/max_impulse": 100.0}],
		["PinJoint3D", {}],
		["SliderJoint3D", {"linear_limit/lower_distance": -0.5, "linear_limit/upper_distance": 1.5, "rotation": Vector3(0, 0, -1)}],
		["Generic6DOFJoint3D", {}],
		["Generic6DOFJoint3D", {"angular_limit_z/lower_angle": -0.2, "angular_limit_z/upper_angle": 0.6}],
	]
	for index in settings.size() * 3:
		var place = Vector3(0, 20, index * 3)
		var crate = _crate(root, "3D", {name = "Joined%d" % index, position = place + Vector3(2, 0, 0)})
		var ends = [[anchor, crate], [crate, null], [crate, anchor]][index % 3]
		var joint = settings[floori(index / 3.0)]
		_join(root, joint[0], ends[0], ends[1], joint[1].merged({position = place}))
	await _compare_crates(root, "res://bodies_3d.tscn", 0.3)


func test_bodies_and_joints_move_as_in_godot_2d():
	var root = ClassDB.instantiate("Node2D")
	root.set_meta("plane", "wall")
	var anchor = add(root, "StaticBody2D", {name = "Anchor"})
	_join(root, "PinJoint2D", anchor, _crate(root, "2D", {name = "Swings", position = Vector2(100, 0)}), {position = Vector2(0, 0)})
	var belt = add(root, "StaticBody2D", {position = Vector2(400, 20), constant_linear_velocity = Vector2(-64, 0)})
	add(belt, "CollisionShape2D", {shape = resource("RectangleShape2D", {size = Vector2(300, 20)})})
	_crate(root, "2D", {name = "Carried", position = Vector2(400, 0)})
	await _compare_crates(root, "res://bodies_2d.tscn", 0.3)


func _properties_listed(row):
	var reference = FileAccess.get_file_as_string(OS.get_environment("HELIPAD_ROOT") + "/docs/reference/godot.md")
	var line = reference.get_slice("\n| %s |" % row, 1).get_slice("\n", 0)
	return RegEx.create_from_string("`(.+?)`").search_all(line).map(func(found): return found.get_string(1))


func test_each_property_of_each_physics_class_is_in_the_reference():
	var reported = _properties_listed("Reported")
	var listed = reported + _properties_listed("Read") + _properties_listed("No effect")
	var classes = ["PhysicsMaterial", "GridMap"]
	for base in ["CollisionObject", "CollisionShape", "CollisionPolygon", "Shape", "Joint"]:
		for space in ["2D", "3D"]:
			classes += [base + space] + Array(ClassDB.get_inheriters_from_class(base + space))
	var root = ClassDB.instantiate("Node")
	var expected = []
	for type in classes:
		for property in ClassDB.class_get_property_list(type, true) if not type.begins_with("PhysicalBone") else []:
			if not property.usage & PROPERTY_USAGE_STORAGE:
				continue
			check(listed.any(func(pattern): return property.name.match(pattern)), "%s.%s is not listed" % [type, property.name])
			if property.name in reported and ClassDB.is_parent_class(type, "CollisionObject" + type.right(2)):
				var value = type_convert({TYPE_VECTOR2: Vector2.ONE, TYPE_VECTOR3: Vector3.ONE}.get(property.type, 1), property.type)
				expected.append([str(add(root, type, {property.name: value}).name), property.name])
	var output = _server(["check", "--json"], _save(root, "res://properties.tscn"))
	for pair in expected:
		check('"place":"%s","why":"its %s is left out' % pair in output, pair)
