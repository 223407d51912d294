@icon("icons/level.svg")
class_name HelipadLevel
extends "component.gd"
## Binds the nodes of a level to the entities that the server made from them.
##
## Platforms and bodies then move as they do on the server. What the server had removed before the join is freed, and
## what goes later is hidden and disabled. The server must run this same scene, or its export from the Helipad dock.

signal node_bound(node: Node, entity: HelipadEntity)
## The node's entity has been destroyed or hidden, or has moved out of view. It is shown again if the entity returns.
signal node_hidden(node: Node)
## The server's level is not this one. Each line names a node and how it differs.
signal differs(differences: PackedStringArray)

const TileSync := preload("tile_sync.gd")

const _TOLERANCE_METERS := 0.02
const _SHOWN_DIFFERENCES := 8

## The root of the scene that the server runs. If it is not set, it is this node's parent, or a scene instanced there.
@export var root: Node

var _entities: Dictionary[Node, HelipadEntity] = {}
# Nodes whose entity has gone, with that entity.
var _absent: Dictionary[Node, HelipadEntity] = {}
# With the process mode that each had.
var _hidden: Dictionary[Node, ProcessMode] = {}
var _animated: Dictionary[HelipadEntity, bool] = {}
var _may_free := true
# A copy of each node that was freed, by its path, since another room or a reload may have it again.
var _freed: Dictionary[String, Node] = {}
var _differences := PackedStringArray()
var _has_compared := false
var _tiles := TileSync.new()


func _init() -> void:
	process_priority = -HelipadClient.PROCESS_PRIORITY


func _process(_delta: float) -> void:
	# The scene's own animations have run by now, and may have moved these.
	for entity: HelipadEntity in _animated:
		entity.move_node()
	if _absent and is_instance_valid(client) and client.is_scenery_complete:
		_hide_absent()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for copy: Node in _freed.values():
			copy.free()


## The entity of one of the level's nodes, or [code]null[/code] if it is not in view.
func entity_of(node: Node) -> HelipadEntity:
	return _entities.get(node)


func _attach() -> void:
	client.entity_appeared.connect(_bind)
	client.entity_gone.connect(_unbind)
	client.server_message.connect(_read)
	client.scenery_loaded.connect(_report)
	for entity: HelipadEntity in _entities.values():
		_unbind(entity)
	for entity: HelipadEntity in client.entities.values():
		_bind(entity)
	# The scenery may have arrived before this level was loaded.
	_read({scenery = client.level_changes()})
	if client.is_scenery_complete:
		_report()


func _find(path: String) -> Node:
	if not is_instance_valid(root):
		var candidates: Array[Node] = [get_parent()]
		candidates += get_parent().find_children("*", "", true, false).filter(_is_scene)
		var holds_it := candidates.find_custom(func(scene: Node) -> bool: return _node_in(scene, path) != null)
		root = candidates[holds_it] if holds_it >= 0 else null
	return _node_in(root, path) if root else null


# The path comes from the server, and must not reach the rest of the game.
static func _node_in(scene: Node, path: String) -> Node:
	var node := scene.get_node_or_null(path) if scene.is_inside_tree() else null
	return node if node and (node == scene or scene.is_ancestor_of(node)) else null


static func _is_scene(node: Node) -> bool:
	return not node.scene_file_path.is_empty()


func _bind(entity: HelipadEntity) -> void:
	var reference: Dictionary = entity.description.get("node", {})
	if not reference or not _is_attached:
		return
	_restore(reference.path)
	var node := _find(reference.path)
	var moved := _find(reference.get("moved", reference.path))
	if not node or not (moved is Node2D or moved is Node3D):
		_differences.append("%s is on the server, but not in the scene" % reference.path)
		return
	_entities[node] = entity
	_absent.erase(node)
	if _hidden.has(node):
		node.process_mode = _hidden[node]
		node.set(&"visible", true)
		_hidden.erase(node)
	var origin := HelipadEntity.transform_from(reference)
	if entity.kind == "solid" and entity.description.has("piece"):
		_compare(reference.path, moved, entity.transform * origin)
	take_over(node)
	entity.attach(moved, origin)
	var motion: Dictionary = entity.description.get("motion", {})
	if motion.has("track") or motion.has("follow") or motion.get("spin"):
		_animated[entity] = true
	node_bound.emit(node, entity)


func _restore(path: String) -> void:
	var parent := _find(path.get_base_dir() if "/" in path else ".") if _freed.has(path) else null
	if parent and not _find(path):
		parent.add_child(_freed[path])
		_freed.erase(path)


func _unbind(entity: HelipadEntity) -> void:
	_animated.erase(entity)
	var reference: Dictionary = entity.description.get("node", {})
	var node := _find(reference.path) if reference else null
	if node and _entities.erase(node):
		_absent[node] = entity


func _viewpoint() -> Vector3:
	return client.me.transform.origin if client.me else Vector3.INF


func _is_near(position: Vector3) -> bool:
	return position.distance_to(_viewpoint()) < client.welcome.interest_radius


# What never moves, and is only too far away, stays as it is.
func _hide_absent() -> void:
	var absent := _absent
	_absent = {}
	for node: Variant in absent.keys():
		if is_instance_valid(node) and (not absent[node].kind in ["solid", "trigger"] or _is_near(absent[node].transform.origin)):
			_hide(node)


func _hide(node: Node) -> void:
	if _hidden.has(node):
		return
	_hidden[node] = node.process_mode
	node.process_mode = PROCESS_MODE_DISABLED
	node.set(&"visible", false)
	node_hidden.emit(node)


func _read(message: Dictionary) -> void:
	var scenery: Dictionary = message.get("scenery", {})
	for path: String in scenery.get("removed", {}).get("nodes", []):
		var node := _find(path)
		if not node or node.is_ancestor_of(self):
			continue
		_absent.erase(node)
		if _may_free and not _freed.has(path):
			_freed[path] = node.duplicate()
			node.queue_free()
		else:
			_hide(node)
	_differences += _tiles.apply(scenery, root if is_instance_valid(root) else get_parent())


func _compare(path: String, node: Node, expected: Transform3D) -> void:
	var meters := 0.0
	if node is Node2D:
		var pixels := (node as Node2D).global_position.distance_to(client.plane.to_pixels(expected.origin))
		meters = pixels / client.plane.pixels_per_meter
	else:
		meters = (node as Node3D).global_position.distance_to(expected.origin)
	if meters > _TOLERANCE_METERS:
		_differences.append("%s is %.2f m from where the server has it" % [path, meters])


func _find_missing_solids() -> void:
	for type: String in ["StaticBody2D", "StaticBody3D"]:
		for body: Node in root.find_children("*", type, true, false).filter(_is_missing):
			_differences.append("%s is in the scene, but not on the server" % root.get_path_to(body))


func _is_missing(body: Node) -> bool:
	var position: Variant = body.get(&"global_position")
	if not body.owner or not body.can_process() or body.is_queued_for_deletion() or not body.get(&"collision_layer") & 1:
		return false
	var above := body
	while above != root.get_parent():
		if _entities.has(above) or _absent.has(above) or above is CharacterBody2D or above is CharacterBody3D:
			return false
		above = above.get_parent()
	var has_shapes := false
	for shape_owner: int in body.call(&"get_shape_owners"):
		has_shapes = has_shapes or not body.call(&"is_shape_owner_disabled", shape_owner)
	return has_shapes and _is_near(client.plane.to_world(position) if position is Vector2 else position)


func _report() -> void:
	_may_free = false
	# The last descriptions become entities with the next snapshot.
	await (Engine.get_main_loop() as SceneTree).create_timer(0.5).timeout
	if not _is_attached or not is_instance_valid(client):
		return
	if not _has_compared and is_instance_valid(root) and root.is_inside_tree() and client.is_scenery_complete:
		_has_compared = true
		_find_missing_solids()
	if _differences.is_empty():
		return
	var differences := _differences
	_differences = PackedStringArray()
	var more := differences.size() - _SHOWN_DIFFERENCES
	var text := "; ".join(differences.slice(0, _SHOWN_DIFFERENCES)) + ("; and %d more" % more if more > 0 else "")
	push_warning("Helipad: the server's level, \"%s\", differs from this one: %s" % [client.welcome.get("world"), text])
	differs.emit(differences)
