extends RefCounted
## What the server's messages since the last welcome have said, apart from where the entities are.

var welcome := {}
var descriptions: Dictionary[int, Dictionary] = {}
var joints: Dictionary[int, Dictionary] = {}
var public_state := {}
var plane := HelipadPlane.new()
var is_complete := false

var _shared: Dictionary[int, Dictionary] = {}
var _has_plane := false
var _removed_nodes := []
var _tile_layers: Dictionary[String, Dictionary] = {}
var _tile_chunks: Dictionary[Array, Dictionary] = {}


func apply(message: Dictionary) -> void:
	if message.has("welcome"):
		_start(message.welcome)
	elif message.has("scenery"):
		_apply_scenery(message.scenery)
	elif message.has("snapshot"):
		_change(public_state, message.snapshot.get("public_state", {}))


## Of an entity, or with 0 of the world.
func shared_of(id: int) -> Dictionary:
	return _shared.get_or_add(id, {})


## Every tile layer, chunk and removed node so far, as one scenery message.
func level_changes() -> Dictionary:
	return {tile_layers = _tile_layers.values(), tile_chunks = _tile_chunks.values(), removed = {nodes = _removed_nodes}}


func _start(message: Dictionary) -> void:
	welcome = message
	is_complete = false
	for table: Dictionary in [descriptions, joints, public_state, _shared, _tile_layers, _tile_chunks]:
		table.clear()
	_removed_nodes = []
	_has_plane = welcome.character.has("plane")
	plane = HelipadPlane.new(welcome.character.get("plane", {}))


func _apply_scenery(scenery: Dictionary) -> void:
	if scenery.planes and not _has_plane:
		_has_plane = true
		plane = HelipadPlane.new(scenery.planes[0])
	for description: Dictionary in scenery.entities:
		descriptions[int(description.id)] = description
	for id: int in scenery.forgotten:
		descriptions.erase(id)
	for id: int in scenery.left + scenery.forgotten:
		_shared.erase(id)
	for change: Dictionary in scenery.get("shared", []):
		_change(shared_of(change.entity), change["values"])
	for joint: Dictionary in scenery.get("joints", []):
		joints[int(joint.id)] = joint
	for id: int in scenery.get("joints_gone", []):
		joints.erase(id)
	for layer: Dictionary in scenery.tile_layers:
		_tile_layers[layer.name] = layer
	for chunk: Dictionary in scenery.tile_chunks:
		_tile_chunks[[chunk.layer, chunk.x, chunk.y]] = chunk
	_removed_nodes += scenery.get("removed", {}).get("nodes", [])
	_change(public_state, scenery.get("public_state", {}))
	is_complete = scenery.get("complete", is_complete)


static func _change(state: Dictionary, changes: Dictionary) -> void:
	for key: String in changes:
		if changes[key] == null:
			state.erase(key)
		else:
			state[key] = changes[key]
