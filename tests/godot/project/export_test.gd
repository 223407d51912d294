extends "support/case.gd"

const Rays = preload("support/rays.gd")


func _level():
	var root = add(self, "Node3D", {name = "Quarry"})
	add(root, "Marker3D", {name = "Spawn", position = Vector3(0, 1, 18)})
	var ground = add(root, "CSGBox3D", {size = Vector3(40, 4, 40), position = Vector3(0, -2, 0), use_collision = true})
	add(ground, "CSGSphere3D", {radius = 5, position = Vector3(-10, 3.5, -10), operation = CSGShape3D.OPERATION_SUBTRACTION})
	add(ground, "CSGTorus3D", {inner_radius = 2, outer_radius = 5, position = Vector3(10, 2.5, -10), rotation = Vector3(0.3, 0, 0)})
	add(ground, "CSGBox3D", {size = Vector3(3, 9, 30), operation = CSGShape3D.OPERATION_SUBTRACTION})

	# As a tool script or the import dialog would build them: nothing here is saved in any scene.
	for index in 4:
		var mesh = add(root, "MeshInstance3D", {mesh = [SphereMesh, PrismMesh, TorusMesh, CylinderMesh][index].new()})
		mesh.transform = Transform3D(Basis(Vector3.RIGHT, index * 0.4).scaled(Vector3.ONE * 3), Vector3(-15 + 9 * index, 2, 3))
		mesh.call("create_trimesh_collision" if index % 2 == 0 else "create_convex_collision")

	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	library.set_item_shapes(0, [PrismMesh.new().create_convex_shape(), Transform3D(Basis.from_scale(Vector3.ONE * 2))])
	var grid = add(root, "GridMap", {mesh_library = library, position = Vector3(-12, 0, 11)})
	for index in 24:
		grid.set_cell_item(Vector3i(index % 12, 0, index & 1), 0, index)
	return root


func test_an_export_has_godots_own_colliders():
	var root = _level()
	check(await HelipadExporter.export_level(root) == OK, "it is exported")
	for _frame in 3:
		await get_tree().physics_frame
	var rays = Rays.grid(21, 60)
	var expected = Rays.in_godot(root, rays)
	var agreeing = Rays.count_agreeing(expected, Rays.on_server(self, "res://helipad_server/quarry.level.tscn", rays))
	print("  %d of %d rays agree" % [agreeing, rays.size()])
	check(agreeing >= 0.995 * rays.size() and expected.count(-1) < 1000, agreeing)


func test_a_second_export_keeps_the_world_file():
	var root = _level()
	await HelipadExporter.export_level(root)
	var world = HelipadExporter.world_file_of(root)
	var edited = "max_players = 2\n" + FileAccess.get_file_as_string(world)
	FileAccess.open(world, FileAccess.WRITE).store_string(edited)
	await HelipadExporter.export_level(root)
	check(FileAccess.get_file_as_string(world) == edited, "the edit stays")
	var server = await serve(world)
	var binding = add(root, HelipadLevel.new())
	var differences = []
	binding.differs.connect(differences.append)
	await join(server.address, "ada")
	await wait(1)
	check(binding.entity_of(root.get_node("CSGBox3D")) and differences == [], differences)
