@icon("icons/spawner.svg")
class_name HelipadSpawner
extends "component.gd"
## Instances your scenes for players, and for what scripts and spawners create.
##
## The scene's root moves with its entity, and is freed when that goes. If the root's script has a variable
## [code]entity[/code], it gets the [HelipadEntity] before [method Node._ready]. A body's own
## [method Node._physics_process] is turned off, and a character body's [code]velocity[/code] is kept up to date.

signal spawned(node: Node, entity: HelipadEntity)
## The node is about to be freed.
signal despawning(node: Node, entity: HelipadEntity)

## The player's own node, if the scene has one already. It is moved instead of a new instance.
@export var local_player: Node
## For players and bots. If it is not set, it is the scene of [member local_player], or a copy of that node.
@export var player_scene: PackedScene
## By the name of a template, a spawner's entity, an entity of the world file or a bot, or else by a kind.
@export var scenes: Dictionary[String, PackedScene] = {}
## Where the instances go. If it is not set, it is the parent of [member local_player], or else of this node.
@export var spawn_parent: Node

var _nodes: Dictionary[HelipadEntity, Node] = {}
var _characters: Array[HelipadEntity] = []


func _init() -> void:
	process_priority = HelipadClient.PROCESS_PRIORITY + 1


func _process(_delta: float) -> void:
	for entity: HelipadEntity in _characters:
		var body := node_of(entity)
		if body is CharacterBody2D:
			(body as CharacterBody2D).velocity = entity.velocity_2d
		elif body:
			(body as CharacterBody3D).velocity = entity.velocity


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for entity: HelipadEntity in _nodes.keys():
			_despawn(entity)


## The node that stands for an entity, or [code]null[/code].
func node_of(entity: HelipadEntity) -> Node:
	return _nodes.get(entity) if is_instance_valid(_nodes.get(entity)) else null


func _attach() -> void:
	client.entity_appeared.connect(_spawn)
	client.entity_gone.connect(_despawn)
	for entity: HelipadEntity in _nodes.keys():
		if client.entities.get(entity.id) != entity:
			_despawn(entity)
	for entity: HelipadEntity in client.entities.values():
		if _is_attached and not _nodes.has(entity):
			_spawn(entity)


func _parent_of_instances() -> Node:
	if is_instance_valid(spawn_parent) and spawn_parent.is_inside_tree():
		return spawn_parent
	var has_player := is_instance_valid(local_player) and local_player.is_inside_tree()
	return local_player.get_parent() if has_player else get_parent()


func _spawn(entity: HelipadEntity) -> void:
	var is_me := entity == client.me
	var node := local_player if is_me and is_instance_valid(local_player) else _instantiate(entity)
	if not node or (node.get_parent() and not node.is_inside_tree()):
		return
	if not (node is Node2D or node is Node3D):
		push_error("Helipad: the root of the scene for %s must be a Node2D or a Node3D" % entity.name.json_escape())
		node.free()
		return
	if &"entity" in node:
		node.set(&"entity", entity)
	if not node.get_parent():
		if not is_me:
			_turn_off_cameras(node)
		_parent_of_instances().add_child(node, true)
	take_over(node)
	_nodes[entity] = node
	if entity.kind == "character":
		_attach_character(node, entity, is_me)
	else:
		entity.attach(node)
	spawned.emit(node, entity)


func _despawn(entity: HelipadEntity) -> void:
	var node := node_of(entity)
	_nodes.erase(entity)
	_characters.erase(entity)
	if node and not (is_instance_valid(local_player) and node == local_player):
		despawning.emit(node, entity)
		node.queue_free()


func _instantiate(entity: HelipadEntity) -> Node:
	if entity.description.has("node"):
		return null
	var is_player: bool = entity.kind == "character" and not entity.description.get("bot", false)
	var scene: PackedScene = null if is_player else scenes.get(entity.name)
	if not scene:
		scene = player_scene if entity.kind == "character" and player_scene else scenes.get(entity.kind)
	if scene:
		return scene.instantiate()
	if entity.kind != "character" or not is_instance_valid(local_player):
		return null
	if not local_player.scene_file_path:
		return local_player.duplicate(DUPLICATE_SCRIPTS | DUPLICATE_GROUPS)
	var copy := (load(local_player.scene_file_path) as PackedScene).instantiate()
	copy.set(&"scale", local_player.get(&"scale"))
	return copy


func _attach_character(node: Node, entity: HelipadEntity, is_me: bool) -> void:
	node.set_physics_process(false)
	if not is_me:
		for each: Node in [node] + node.find_children("*", "", true, false):
			each.set_process_input(false)
			each.set_process_unhandled_input(false)
	if node is CharacterBody2D or node is CharacterBody3D:
		_characters.append(entity)
	# A camera that turned with its body would turn the controls too.
	var turns := node is Node3D and not (is_me and _carries_camera(node))
	entity.attach(node, Transform3D(Basis.IDENTITY, _origin_from_feet(node)), turns)


# A scene's origin may be anywhere, but its feet are at the bottom of its collision shape.
func _origin_from_feet(node: Node) -> Vector3:
	var type := "CollisionShape2D" if node is Node2D else "CollisionShape3D"
	for collider: Node in node.find_children("*", type, true, false):
		var is_sensor := collider.get_parent() != node and _is_area(collider)
		if is_sensor or not collider.get(&"shape") or collider.get(&"disabled"):
			continue
		if collider is CollisionShape3D:
			var box: AABB = collider.global_transform * collider.shape.get_debug_mesh().get_aabb()
			return Vector3(0, (node as Node3D).global_position.y - box.position.y, 0)
		var rect: Rect2 = collider.global_transform * collider.shape.get_rect()
		var feet := Vector2(rect.get_center().x, rect.end.y) if client.plane.is_wall else rect.get_center()
		return client.plane.to_world((node as Node2D).global_position) - client.plane.to_world(feet)
	return Vector3.ZERO


static func _is_area(collider: Node) -> bool:
	return collider.get_parent() is Area2D or collider.get_parent() is Area3D


static func _carries_camera(node: Node) -> bool:
	return node.get_children().any(
		func(child: Node) -> bool:
			return child is Node3D and not child.get(&"top_level") and (child is Camera3D or _carries_camera(child))
	)


static func _turn_off_cameras(node: Node) -> void:
	for camera: Camera2D in node.find_children("*", "Camera2D", true, false):
		camera.enabled = false
	for camera: Camera3D in node.find_children("*", "Camera3D", true, false):
		camera.current = false
