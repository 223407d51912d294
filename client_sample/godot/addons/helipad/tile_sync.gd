extends RefCounted
## Brings the level's TileMapLayers in line with the server's tiles, which scripts can change.

const CHUNK_SIZE := 32
## The name that the server gives to a tile without one of its own.
const NUMBERED_TILE := r"^(\d+)/(-?\d+):(-?\d+)(?:/(\d+))?"

var _layers: Dictionary[String, TileMapLayer] = {}
var _tiles: Dictionary[String, Array] = {}
var _numbered := RegEx.create_from_string(NUMBERED_TILE)


## Returns where the tiles that the server started with differ from the scene's.
func apply(scenery: Dictionary, root: Node) -> PackedStringArray:
	var differences := PackedStringArray()
	for layer: Dictionary in scenery.get("tile_layers", []):
		_layers[layer.name] = _find_layer(layer.name, root)
		_tiles[layer.name] = layer.tiles
	for chunk: Dictionary in scenery.get("tile_chunks", []):
		if not is_instance_valid(_layers.get(chunk.layer)):
			continue
		var changed := _apply_chunk(chunk, _layers[chunk.layer], _tiles[chunk.layer])
		if changed and chunk.has("piece"):
			differences.append("%s has other tiles, such as the cell %s" % [chunk.layer, changed[0]])
	return differences


# The server numbers the cells of a turned or mirrored layer differently, so such a layer is left alone.
static func _find_layer(layer_name: String, root: Node) -> TileMapLayer:
	for layer: TileMapLayer in root.find_children("*", "TileMapLayer", true, false):
		var axes := layer.global_transform
		var is_upright := is_zero_approx(axes.x.angle()) and axes.y.y > 0
		if is_upright and ("/%s" % layer.get_path()).ends_with("/" + layer_name):
			return layer
	return null


# Returns the cells that were filled or emptied.
func _apply_chunk(chunk: Dictionary, layer: TileMapLayer, tiles: Array) -> Array[Vector2i]:
	var changed: Array[Vector2i] = []
	var corner := Vector2i(chunk.x, chunk.y) * CHUNK_SIZE
	var runs: Array = chunk.runs
	var index := 0
	for run: int in range(0, runs.size(), 2):
		var number: int = runs[run + 1]
		for _repeat: int in mini(runs[run], CHUNK_SIZE * CHUNK_SIZE - index):
			@warning_ignore("integer_division")
			var cell := corner + Vector2i(index % CHUNK_SIZE, index / CHUNK_SIZE)
			index += 1
			var data := layer.get_cell_tile_data(cell)
			if (number > 0) != (data != null):
				changed.append(cell)
			if number == 0 and data:
				layer.erase_cell(cell)
			elif number > 0 and (not data or not chunk.has("piece")):
				_set_cell(layer, cell, data, tiles[number - 1].name)
	return changed


func _set_cell(layer: TileMapLayer, cell: Vector2i, old: TileData, tile_name: String) -> void:
	var parts := _numbered.search(tile_name)
	if parts:
		var source := parts.get_string(1).to_int()
		var coordinates := Vector2i(parts.get_string(2).to_int(), parts.get_string(3).to_int())
		if layer.get_cell_source_id(cell) != source or layer.get_cell_atlas_coords(cell) != coordinates:
			layer.set_cell(cell, source, coordinates, parts.get_string(4).to_int())
	elif layer.tile_set.has_custom_data_layer_by_name("name") and (not old or old.get_custom_data("name") != tile_name):
		_set_named_cell(layer, cell, tile_name)


static func _set_named_cell(layer: TileMapLayer, cell: Vector2i, tile_name: String) -> void:
	for source_index: int in layer.tile_set.get_source_count():
		var source_id := layer.tile_set.get_source_id(source_index)
		var atlas := layer.tile_set.get_source(source_id) as TileSetAtlasSource
		for tile_index: int in atlas.get_tiles_count() if atlas else 0:
			var coordinates := atlas.get_tile_id(tile_index)
			if atlas.get_tile_data(coordinates, 0).get_custom_data("name") == tile_name:
				layer.set_cell(cell, source_id, coordinates)
				return
