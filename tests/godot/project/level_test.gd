extends "support/case.gd"


func _own(root):
	for node in root.find_children("*", "", true, false):
		node.owner = node.owner if node.owner else root


func _save(root, file):
	root.name = root.name if root.name else "Root"
	_own(root)
	var scene = PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, file)
	root.free()
	return file


func _body_3d(parent, type, properties, size, offset = Vector3.ZERO):
	var body = add(parent, type, properties)
	add(body, "CollisionShape3D", {shape = resource("BoxShape3D", {size = size}), position = offset})
	return body


func _animate(parent, path, values):
	var animation = resource("Animation", {length = 4.0, loop_mode = Animation.LOOP_LINEAR})
	animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(0, path)
	for index in values.size():
		animation.track_insert_key(0, index * 4.0 / values.size(), values[index])
	var library = AnimationLibrary.new()
	library.add_animation("move", animation)
	var player = add(parent, "AnimationPlayer")
	player.add_animation_library("", library)
	player.autoplay = "move"


func _level_3d(code = ""):
	var root = ClassDB.instantiate("Node3D")
	root.name = "Yard"
	root.set_meta("script", write("js", code))
	add(root, "Marker3D", {name = "Spawn", position = Vector3(0, 0, 8)})
	_body_3d(root, "StaticBody3D", {name = "Floor"}, Vector3(60, 1, 60), Vector3(0, -0.5, 0))
	_body_3d(root, "StaticBody3D", {name = "Wall", position = Vector3(9, 0, 0)}, Vector3.ONE)
	var turned = Transform3D(Basis(Vector3.UP, 0.7), Vector3(-5, 3, 0))
	_body_3d(root, "RigidBody3D", {name = "Crate", transform = turned}, Vector3.ONE, Vector3(1, 0.5, 0))
	var rig = add(root, "Node3D", {name = "Rig", scale = Vector3.ONE * 2})
	var deck = {name = "Deck", position = Vector3(0, 1, 0), sync_to_physics = false}
	_body_3d(rig, "AnimatableBody3D", deck, Vector3(3, 0.2, 3), Vector3(0, 0, 2))
	_animate(root, "Rig:position", [Vector3(0, 2, -9), Vector3(8, 2, -9)])
	for index in 3:
		var coin = _body_3d(add(root, "Node3D", {name = "Row%d" % index}), "Area3D", {name = "Coin"}, Vector3.ONE)
		coin.position = Vector3(index * 2, 1, -3)
		coin.set_meta("kind", "trigger")
	return _save(root, "res://yard.tscn")


func _enter(file, server, player = "ada"):
	var game = add(self, "Node")
	var level = add(game, ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate())
	var binding = add(game, HelipadLevel.new())
	var client = add(game, HelipadClient.new(), {address = server.address, player_name = player, auto_join = true})
	var differences = []
	binding.differs.connect(func(lines): differences.append_array(lines))
	return {level = level, binding = binding, client = client, differences = differences}


func test_nodes_move_by_their_origins_and_go_with_their_entities():
	var code = "helipad.destroy(helipad.find('Row0/Coin'));"
	code += "$.onReceive(() => helipad.destroy(helipad.find('Row1/Coin')), { player: true });"
	var file = _level_3d(code)
	var game = _enter(file, await serve(file))
	var crate = game.level.get_node("Crate")
	await until("the level is bound", func(): return game.binding.entity_of(crate) and game.client.is_scenery_complete)
	await until("the crate has landed on its origin", func(): return absf(crate.global_position.y) < 0.03)
	check(crate.global_position.distance_to(Vector3(-5, 0, 0)) < 0.1, crate.global_position)

	await wait(1)
	var phase = fmod(game.client.tick / 60, 4)
	var rig = game.level.get_node("Rig")
	check(rig.position.distance_to(Vector3(4 * minf(phase, 4 - phase), 2, -9)) < 0.01, "the deck's parent follows the server")
	check(rig.scale.is_equal_approx(Vector3.ONE * 2), "it keeps its scale")
	check(rig.get_node("Deck").position.is_equal_approx(Vector3(0, 1, 0)), rig.get_node("Deck").position)
	check(not game.level.has_node("Row0/Coin"), "what had gone is freed")
	game.client.send("take")
	await until("a coin is hidden", func(): return not game.level.get_node("Row1/Coin").visible)
	check(game.level.get_node("Row2/Coin").visible and game.differences == [], game.differences)


func test_a_freed_node_returns_in_another_room():
	var file = _level_3d("$.onReceive(() => helipad.destroy(helipad.find('Row0/Coin')), { player: true });")
	var server = await serve(file, ["--max-rooms", "2"])
	var bob = await join(server.address, "bob")
	await until("bob sees the coin", func(): return bob.find("Row0/Coin"))
	bob.send("take")
	await until("he has taken it", func(): return not bob.find("Row0/Coin"))
	var game = _enter(file, server)
	await until("it is freed", func(): return game.client.me and not game.level.has_node("Row0/Coin"))
	await game.client.join("", {create = ""})
	await until("it is back", func(): return game.binding.entity_of(game.level.get_node_or_null("Row0/Coin")))


func test_a_level_that_differs_is_named():
	var file = _level_3d()
	var game = _enter(file, await serve(file))
	game.level.get_node("Crate").free()
	game.level.get_node("Wall").position.x += 1
	_body_3d(game.level, "StaticBody3D", {name = "Shed"}, Vector3.ONE)
	_own(game.level)
	await until("it is reported", func(): return game.differences)
	var expected = [
		"Crate is on the server, but not in the scene",
		"Shed is in the scene, but not on the server",
		"Wall is 1.00 m from where the server has it",
	]
	game.differences.sort()
	check(game.differences == expected, game.differences)


func _single_player_game(code = ""):
	var player = ClassDB.instantiate("CharacterBody2D")
	player.name = "Player"
	var movement = "extends CharacterBody2D\nfunc _physics_process(_delta):\n\tposition.y -= 9"
	FileAccess.open("res://player.gd", FileAccess.WRITE).store_string(movement)
	player.set_script(load("res://player.gd"))
	add(player, "CollisionShape2D", {shape = resource("RectangleShape2D", {size = Vector2(12, 28)})})
	add(player, "Camera2D")

	var tiles = TileSet.new()
	tiles.add_physics_layer()
	var atlas = resource("TileSetAtlasSource", {texture = resource("PlaceholderTexture2D", {size = Vector2(16, 16)})})
	tiles.add_source(atlas)
	atlas.create_tile(Vector2i.ZERO)
	atlas.get_tile_data(Vector2i.ZERO, 0).add_collision_polygon(0)
	var square = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	atlas.get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_points(0, 0, square)

	var root = ClassDB.instantiate("Node2D")
	root.name = "Game"
	root.set_meta("script", write("js", code))
	var ground = add(root, "TileMapLayer", {name = "Ground", tile_set = tiles})
	for x in range(-40, 40):
		ground.set_cell(Vector2i(x, 10), 0, Vector2i.ZERO)
	var barrel = add(root, "RigidBody2D", {name = "Barrel", position = Vector2(-90, 100)})
	add(barrel, "CollisionShape2D", {shape = resource("RectangleShape2D"), position = Vector2(0, -10)})
	var post = add(root, "StaticBody2D", {name = "Post", position = Vector2(-200, 150), scale = Vector2(-1, 1)})
	add(post, "CollisionShape2D", {shape = resource("RectangleShape2D")})
	add(root, load(_save(player, "res://player.tscn")).instantiate(), {position = Vector2(40, 100)})
	return _save(root, "res://game.tscn")


func test_the_guides_code_gives_a_game_a_second_player():
	var file = _single_player_game()
	var server = await serve(file)
	var guide = FileAccess.get_file_as_string(OS.get_environment("HELIPAD_ROOT") + "/docs/guides/godot.md")
	var code = guide.get_slice("```gdscript\n", 1).get_slice("```", 0)
	check(code.split("\n", false).size() <= 15, "it is short")
	var script = resource("GDScript", {source_code = code.replace("127.0.0.1:7777", server.address)})
	script.reload()
	var game = load(file).instantiate()
	game.set_script(script)
	add_child(game)
	var player = game.get_node("Player")
	await until("the player stands on the tiles", func(): return player.position.distance_to(Vector2(40, 146)) < 0.5)
	await until("the barrel too", func(): return game.get_node("Barrel").position.distance_to(Vector2(-90, 160)) < 1)
	check(game.get_node("Post").transform.x.x < -0.99 and game.get_node("Post").transform.y.y > 0.99, "mirrored")

	var bob = await join(server.address, "bob")
	var players = func(): return game.find_children("*", "CharacterBody2D", false, false)
	await until("bob has a node", func(): return players.call().size() == 2)
	var other = players.call()[1]
	check(not other.get_node("Camera2D").enabled and player.get_node("Camera2D").enabled, "only one camera is on")
	bob.steer(Vector2(1, 0))
	Input.action_press("move_left")
	await until("both run", func(): return other.position.x > 60 and player.position.x < 20 and player.velocity.x < -50)
	Input.action_press("jump")
	await until("the player jumps", func(): return player.position.y < 120)
	await bob.leave()
	await until("bob's node is freed", func(): return players.call().size() == 1)


func test_tiles_follow_the_server():
	var code = "$.onReceive(() => { const t = helipad.tiles('Ground'); t.set(-9, 10, null); t.set(-9, 5, '0/0:0'); }, { player: true });"
	var file = _single_player_game(code)
	var game = _enter(file, await serve(file))
	var ground = game.level.get_node("Ground")
	ground.set_cell(Vector2i(3, 3), 0, Vector2i.ZERO)
	await until("the extra tile is named", func(): return game.differences)
	check(game.differences == ["Ground has other tiles, such as the cell (3, 3)"], game.differences)
	game.client.send("dig")
	await until("a tile is dug", func(): return ground.get_cell_source_id(Vector2i(-9, 10)) == -1)
	check(ground.get_cell_source_id(Vector2i(-9, 5)) == 0, "and another is put")


func test_templates_get_their_scenes():
	var code = "helipad.onJoin(() => { const b = $.createItem('ball', new Vector3(3, 2, 4)); helipad.after(2, () => helipad.destroy(b)); });"
	var server = await serve(write("toml", rules(code) + FLOOR + "[[template]]\nname = 'ball'"))
	var ball = load(_save(ClassDB.instantiate("RigidBody3D") as Node, "res://ball.tscn"))
	var spawner = add(self, HelipadSpawner.new())
	spawner.scenes["ball"] = ball
	var seen = []
	spawner.spawned.connect(func(node, _entity): seen.append(node.position))
	spawner.despawning.connect(func(node, _entity): seen.append(node.position))
	await join(server.address, "ada")
	await until("it comes and goes", func(): return seen.size() == 2)
	check(seen.all(func(place): return place.distance_to(Vector3(3, 2, -4)) < 0.01), seen)


func test_a_server_cannot_reach_nodes_outside_the_level():
	var file = _level_3d()
	var game = _enter(file, await serve(file))
	var loads = []
	game.client.scenery_loaded.connect(loads.append.bind(true))
	await until("the level is bound", func(): return loads)
	var menu = add(game.level.get_parent(), "Node3D", {name = "Menu"})
	game.client.server_message.emit({scenery = {removed = {nodes = ["../Menu", str(menu.get_path()), "Wall"]}}})
	check(menu.visible and not menu.is_queued_for_deletion(), "the menu stays")
	check(not game.level.get_node("Wall").visible, "after the first scenery, the wall is hidden and can return")


func test_scenes_come_and_go_around_a_client():
	var file = _level_3d()
	var server = await serve(file)
	var ada = new_client()
	var level = add(self, load(file).instantiate())
	var binding = add(level, HelipadLevel.new())
	var holder = add(self, "Node3D")
	var scene = load(_save(ClassDB.instantiate("CharacterBody3D"), "res://body.tscn"))
	var spawner = add(self, HelipadSpawner.new(), {player_scene = scene, spawn_parent = holder})
	ada.welcomed.connect(remove_child.bind(level), CONNECT_ONE_SHOT)
	check(await ada.join(server.address) == OK, ada.error_message)
	await until("the scenery has come", func(): return ada.is_scenery_complete and not level.is_inside_tree())
	holder.free()
	add_child(level)
	var bob = await join(server.address, "bob")
	await until("bob has a node", func(): return spawner.node_of(ada.find("bob")))
	var crate = level.get_node("Crate")
	await until("the level moves again", func(): return binding.entity_of(crate) and absf(crate.global_position.y) < 0.03)
	var node = spawner.node_of(ada.find("bob"))
	ada.free()
	check(node.is_queued_for_deletion() and bob.me, "the client takes its nodes along")
