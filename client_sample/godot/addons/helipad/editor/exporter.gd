@tool
class_name HelipadExporter
extends RefCounted
## Writes a level for the server, with the colliders that Godot itself has made for it.
##
## The result is one text scene without instances, scripts or pictures, whose nodes keep their paths. CSG is baked, and
## it has the shapes of imported models and whatever scripts have built by now. The Helipad dock uses this. Call it
## from a running game for a level that only the game builds.

## It has a [code].gdignore[/code], so that Godot neither imports it nor ships it.
const FOLDER := "res://helipad_server"

const _COPIED: Array[String] = [
	"CollisionObject2D", "CollisionObject3D", "CollisionShape2D", "CollisionShape3D", "CollisionPolygon2D",
	"CollisionPolygon3D", "TileMap", "TileMapLayer", "GridMap", "Path2D", "Path3D", "PathFollow2D", "PathFollow3D",
	"RemoteTransform2D", "RemoteTransform3D", "Marker2D", "Marker3D", "Joint2D", "Joint3D", "AnimationPlayer",
]
## The server goes by these to find the player, and to tell a side view.
const _HINTS: Array[String] = ["Camera2D", "Camera3D", "ParallaxBackground", "Parallax2D", "NavigationRegion2D"]
const _PLACEMENT: Array[StringName] = [&"transform", &"top_level", &"process_mode", &"y_sort_enabled"]

var _root: Node
var _is_needed: Dictionary[Node, bool] = {}
var _resources: Dictionary[Resource, Resource] = {}


## The world file for a scene. It imports the level, and is yours to edit.
static func world_file_of(root: Node) -> String:
	return FOLDER.path_join(root.scene_file_path.get_base_dir().trim_prefix("res://")).path_join(_name_of(root) + ".toml")


## Writes the level, and its world file unless there is one. [param root] must be in the tree. Await it.
static func export_level(root: Node) -> Error:
	# CSG and scene tiles are built at the end of a frame.
	await root.get_tree().process_frame
	if not is_instance_valid(root):
		return ERR_DOES_NOT_EXIST
	var level_file := _name_of(root) + ".level.tscn"
	var world := "name = %s\n\n[[import]]\nfile = %s\n" % [JSON.stringify(_name_of(root)), JSON.stringify(level_file)]
	var folder := world_file_of(root).get_base_dir()
	var error := DirAccess.make_dir_recursive_absolute(folder)
	if error == OK:
		error = _write_unless_there(FOLDER.path_join(".gdignore"), "")
	if error == OK:
		error = ResourceSaver.save(HelipadExporter.new()._pack(root), folder.path_join(level_file))
	return _write_unless_there(world_file_of(root), world) if error == OK else error


static func _name_of(root: Node) -> String:
	return root.scene_file_path.get_file().get_basename() if root.scene_file_path else str(root.name).to_snake_case()


static func _write_unless_there(path: String, text: String) -> Error:
	if FileAccess.file_exists(path):
		return OK
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	return OK if file.store_string(text) else ERR_FILE_CANT_WRITE


func _pack(root: Node) -> PackedScene:
	_root = root
	_mark_needed(root)
	var copy := _copy_tree(root)
	for node: Node in copy.find_children("*", "", true, false):
		node.owner = copy
	var scene := PackedScene.new()
	scene.pack(copy)
	copy.free()
	return scene


static func _is_any(node: Node, classes: Array[String]) -> bool:
	return classes.any(node.is_class)


static func _is_solid_csg(node: Node) -> bool:
	return node is CSGShape3D and node.call(&"is_root_shape") and node.get(&"use_collision")


func _mark_needed(node: Node) -> bool:
	var is_needed := _is_any(node, _COPIED) or _is_any(node, _HINTS) or _is_solid_csg(node)
	for child: Node in node.get_children():
		is_needed = _mark_needed(child) or is_needed
	_is_needed[node] = is_needed
	return is_needed


func _copy_tree(node: Node) -> Node:
	var copy := _copy(node)
	copy.name = str(node.name).validate_node_name()
	for key: StringName in node.get_meta_list():
		if not key.begins_with("_") and not node.get_meta(key) is Object:
			copy.set_meta(key, _with_full_paths(node.get_meta(key), node))
	for group: StringName in node.get_groups():
		if not group.begins_with("_"):
			copy.add_to_group(group, true)
	# What the server would have seen in the original files.
	if node.get_script():
		copy.set_meta(&"_scripted", true)
	if node != _root and node.scene_file_path:
		copy.set_meta(&"_scene", node.scene_file_path)
	if node != _root and (node.name.contains("@") or node.get_parent() is TileMapLayer and not node.owner):
		copy.set_meta(&"_unnamed", true)
	for child: Node in node.get_children():
		if _is_needed[child]:
			copy.add_child(_copy_tree(child))
	return copy


func _copy(node: Node) -> Node:
	var copy: Node
	if _is_any(node, _COPIED):
		copy = ClassDB.instantiate(_engine_class_of(node))
		_copy_properties(node, copy)
		return copy
	if _is_solid_csg(node):
		copy = _bake(node as CSGShape3D)
	elif _is_any(node, _HINTS) or node is CanvasLayer:
		copy = ClassDB.instantiate(_engine_class_of(node))
	elif node is Control and not node is SubViewportContainer:
		return Control.new()
	else:
		copy = ClassDB.instantiate(&"Node3D" if node is Node3D else &"Node2D" if node is Node2D else &"Node")
	for property: StringName in _PLACEMENT:
		if property in copy:
			copy.set(property, node.get(property))
	return copy


static func _engine_class_of(node: Node) -> StringName:
	var type := StringName(node.get_class())
	while ClassDB.class_get_api_type(type) != ClassDB.API_CORE:
		type = ClassDB.get_parent_class(type)
	return type


static func _bake(csg: CSGShape3D) -> StaticBody3D:
	var body := StaticBody3D.new()
	body.collision_layer = csg.collision_layer
	body.collision_mask = csg.collision_mask
	var collider := CollisionShape3D.new()
	collider.name = "Baked"
	collider.shape = csg.bake_collision_shape()
	body.add_child(collider)
	return body


func _copy_properties(node: Node, copy: Node) -> void:
	for property: Dictionary in node.get_property_list():
		var name: String = property.name
		var is_own: bool = property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE or name.begins_with("metadata/")
		var is_skipped := name in ["script", "material", "unique_name_in_owner"] or name.begins_with("libraries")
		if is_own or is_skipped or not property.usage & PROPERTY_USAGE_STORAGE:
			continue
		var value: Variant = node.get(name)
		if value is Resource:
			value = _embedded(value)
		elif value is NodePath and value and node.has_node(value):
			value = node.get_path_to(node.get_node(value))
		copy.set(name, value)
	if node is AnimationPlayer:
		_copy_animations(node as AnimationPlayer, copy as AnimationPlayer)


func _embedded(resource: Resource) -> Resource:
	if not _resources.has(resource):
		if resource is MeshLibrary:
			_resources[resource] = _shapes_only(resource as MeshLibrary)
		elif resource is TileSet:
			_resources[resource] = _without_scenes(resource as TileSet)
		else:
			_resources[resource] = resource.duplicate()
	return _resources[resource]


func _shapes_only(library: MeshLibrary) -> MeshLibrary:
	var copy := MeshLibrary.new()
	for item: int in library.get_item_list():
		copy.create_item(item)
		var shapes := library.get_item_shapes(item)
		copy.set_item_shapes(item, shapes.map(func(one: Variant) -> Variant: return _embedded(one) if one is Shape3D else one))
	return copy


# The scenes of tiles are in the tree already, as children of their layer.
static func _without_scenes(tiles: TileSet) -> TileSet:
	var copy := tiles.duplicate(true) as TileSet
	for index: int in range(copy.get_source_count() - 1, -1, -1):
		var scenes := copy.get_source(copy.get_source_id(index)) as TileSetScenesCollectionSource
		for tile: int in scenes.get_scene_tiles_count() if scenes else 0:
			scenes.set_scene_tile_scene(scenes.get_scene_tile_id(tile), null)
	return copy


func _copy_animations(player: AnimationPlayer, copy: AnimationPlayer) -> void:
	var animated_root := player.get_node_or_null(player.root_node)
	for library_name: StringName in player.get_animation_library_list():
		var library := player.get_animation_library(library_name)
		var kept := AnimationLibrary.new()
		for animation_name: StringName in library.get_animation_list():
			kept.add_animation(animation_name, _needed_tracks(library.get_animation(animation_name), animated_root))
		copy.add_animation_library(library_name, kept)
	copy.autoplay = player.autoplay


func _needed_tracks(animation: Animation, animated_root: Node) -> Animation:
	var copy := animation.duplicate() as Animation
	for track: int in range(copy.get_track_count() - 1, -1, -1):
		var path := copy.track_get_path(track)
		var target := animated_root.get_node_or_null(NodePath(path.get_concatenated_names())) if animated_root else null
		var type := copy.track_get_type(track)
		var is_bone := type != Animation.TYPE_VALUE and type != Animation.TYPE_BEZIER and path.get_subname_count() > 0
		if is_bone or type in [Animation.TYPE_AUDIO, Animation.TYPE_METHOD] or not _is_needed.get(target, false):
			copy.remove_track(track)
		else:
			var property := ":%s" % path.get_concatenated_subnames() if path.get_subname_count() > 0 else ""
			copy.track_set_path(track, NodePath(str(animated_root.get_path_to(target)) + property))
	return copy


# A script's path in metadata may be relative to the scene that names it.
func _with_full_paths(value: Variant, node: Node) -> Variant:
	if value is Dictionary:
		var entries := {}
		for key: Variant in value:
			entries[key] = _with_full_paths(value[key], node)
		return entries
	if not value is String or not value.get_extension() in ["js", "mjs"] or not value.is_relative_path():
		return value
	for scene: Node in [node, node.owner, _root]:
		var path: String = scene.scene_file_path.get_base_dir().path_join(value) if scene else ""
		if scene and scene.scene_file_path and FileAccess.file_exists(path):
			return path
	return value
