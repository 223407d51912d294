extends Node3D
## Draws whatever the server describes as a plain shape, so this project needs no copy of the level.

const CHUNK_SIZE := 32

@export var client: HelipadClient

var _layers: Dictionary[String, Dictionary] = {}
var _planes: Dictionary[String, HelipadPlane] = {}
var _chunks: Dictionary[Array, Node3D] = {}


func _ready() -> void:
	client.entity_appeared.connect(_add_entity)
	client.entity_gone.connect(_remove_entity)
	client.server_message.connect(_read_tiles)


func _add_entity(entity: HelipadEntity) -> void:
	if entity.kind == "trigger":
		return
	var shape: Dictionary = entity.description.shape
	var is_character := entity.kind == "character"
	var color := Color.from_hsv(fmod(entity.id * 0.38, 1), 0.7, 1) if is_character else Color.GRAY
	if entity.description.has("color"):
		color = Color.hex(int(entity.description.color) << 8 | 255)
	var view := _add_mesh(self, _mesh_of(shape), color)
	entity.attach(view, Transform3D(Basis.IDENTITY, Vector3.UP * shape.height / 2 if is_character else Vector3.ZERO))
	if entity.name.ends_with("rotor"):
		entity.attach(_spinning(view))


func _remove_entity(entity: HelipadEntity) -> void:
	if entity.node:
		entity.node.queue_free()


func _spinning(view: Node3D) -> Node3D:
	var pivot := Node3D.new()
	add_child(pivot)
	view.reparent(pivot, false)
	view.transform = Transform3D.IDENTITY
	view.create_tween().set_loops().tween_property(view, "rotation:y", TAU, 0.4).from(0.0)
	return pivot


static func _mesh_of(shape: Dictionary) -> Mesh:
	match shape.type:
		"box":
			return _box(HelipadEntity.vector_from(shape["size"]))
		"sphere", "capsule":
			var capsule := CapsuleMesh.new()
			capsule.radius = shape.radius
			capsule.height = maxf(shape.height, 2 * shape.radius)
			return capsule
		"cylinder":
			var cylinder := CylinderMesh.new()
			cylinder.top_radius = shape.radius
			cylinder.bottom_radius = shape.radius
			cylinder.height = shape.height
			return cylinder
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	# Godot's triangles run clockwise.
	for index: int in range(shape.triangles.size() - 1, -1, -1):
		var first := 3 * int(shape.triangles[index])
		surface.set_smooth_group(-1)
		surface.add_vertex(HelipadEntity.vector_from(shape.vertices.slice(first, first + 3)))
	surface.generate_normals()
	return surface.commit()


static func _box(size: Vector3) -> BoxMesh:
	var box := BoxMesh.new()
	box.size = size
	return box


static func _add_mesh(parent: Node, mesh: Mesh, color: Color) -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	var view := MeshInstance3D.new()
	view.mesh = mesh
	view.material_override = material
	parent.add_child(view)
	return view


func _read_tiles(message: Dictionary) -> void:
	var scenery: Dictionary = message.get("scenery", {})
	for plane: Dictionary in scenery.get("planes", []):
		_planes[plane.name] = HelipadPlane.new(plane)
	for layer: Dictionary in scenery.get("tile_layers", []):
		_layers[layer.name] = layer
	for chunk: Dictionary in scenery.get("tile_chunks", []):
		var key := [chunk.layer, chunk.x, chunk.y]
		if _chunks.has(key):
			_chunks[key].queue_free()
		_chunks[key] = Node3D.new()
		add_child(_chunks[key])
		_add_tiles(_chunks[key], chunk, _layers[chunk.layer])


func _add_tiles(parent: Node3D, chunk: Dictionary, layer: Dictionary) -> void:
	var plane := _planes[layer.plane]
	var pixels := Vector2(layer.tile_size[0], layer.tile_size[1])
	var meters := pixels / plane.pixels_per_meter
	var block := _box(Vector3(meters.x, meters.y, layer.depth) if plane.is_wall else Vector3(meters.x, layer.depth, meters.y))
	var offset := Vector2(layer.offset[0], layer.offset[1]) if layer.offset else Vector2.ZERO
	var index := 0
	for run: int in range(0, chunk.runs.size(), 2):
		var tile: Dictionary = layer.tiles[chunk.runs[run + 1] - 1] if chunk.runs[run + 1] > 0 else {}
		for cell: int in range(index, index + chunk.runs[run]) if tile else []:
			var place := Vector2(chunk.x, chunk.y) * CHUNK_SIZE + Vector2(cell % CHUNK_SIZE, floorf(cell / float(CHUNK_SIZE)))
			var view := _add_mesh(parent, block, Color.SIENNA if tile.solid else Color.BURLYWOOD)
			view.position = plane.to_world(offset + (place + Vector2(0.5, 0.5)) * pixels)
			view.position.y += 0.0 if plane.is_wall else layer.depth / 2
			view.rotation.y = plane.yaw
		index += int(chunk.runs[run])
