extends "support/case.gd"

const Relay = preload("support/relay.gd")

const FERRY = """
[[spawn_point]]
position = [0, 0.5, 0]
[[entity]]
name = "ferry"
kind = "platform"
shape = { size = [30, 0.5, 30] }
position = [0, 0.25, 0]
velocity = [2, 0, 0]
[[entity]]
name = "craft"
kind = "helicopter"
shape = { size = [2, 1.5, 4] }
position = [3, 1.25, 0]
mass = 400
helicopter = { power = 7, torque_power = 80, drag = 32, angular_drag = 5400, power_filter_factor = 5 }
"""
const ECHO = """
helipad.onJoin((player) => { player.shared.health = 100; player.send("hello", { to: player.userId }); });
$.onReceive((type, arg, player) => {
  player.shared.health -= 1;
  helipad.publicState.last = arg;
  helipad.world.shared.count = (helipad.world.shared.count ?? 0) + 1;
  player.send(type, arg);
}, { player: true });
"""


func test_two_clients_ride_fly_and_resume_by_udp():
	await _ride_fly_and_resume("")


func test_two_clients_ride_fly_and_resume_by_websocket():
	await _ride_fly_and_resume("ws://")


func _ride_fly_and_resume(scheme):
	var server = await serve(write("toml", rules(ECHO) + FERRY))
	var relay = add(self, Relay.new(server.port))
	var ada = await join(scheme + relay.address, "ada")
	var bob = await join(scheme + server.address, "bob")
	await until("they see each other", func(): return ada.find("bob") and bob.find("ada"))
	await until("ada rides the ferry", func(): return ada.me.carrier == ada.find("ferry").id)
	var on_deck = func(): return bob.find("ada").transform.origin - bob.find("ferry").transform.origin
	var before = on_deck.call()
	await wait(0.5)
	check(on_deck.call().distance_to(before) < 0.02 and ada.me.velocity.x > 1.9, "she moves with it")
	check(ada.predicting == has_extension and ada.me.stance == HelipadEntity.Stance.GROUNDED, "she is predicted")

	ada.ride()
	await until("she is the pilot", func(): return ada.vehicle and ada.me.seat == 0)
	ada.steer(Vector2(0, 1))
	await until("bob sees her fly", func(): return bob.find("craft").transform.origin.y > 4)

	var heard = []
	ada.message_received.connect(func(_type, arg, _sender): heard.append(arg))
	ada.connection_lost.connect(func(): heard.append("lost"))
	var id = ada.me.id
	relay.outage(2.5)
	ada.send("echo", "during the outage")
	await until("she has resumed", func(): return ada.stats().resumes == 1 and ada.vehicle and heard.size() > 1)
	check(ada.me.id == id and heard == ["lost", "during the outage"], heard)
	await ada.leave()
	await until("she has gone", func(): return not bob.find("ada"))
	check(ada.state == HelipadClient.State.ENDED and ada.entities.is_empty(), "her client has ended")


func test_messages_and_states_arrive_as_signals():
	var server = await serve(write("toml", rules(ECHO) + FLOOR))
	var ada = new_client()
	var heard = []
	check(await ada.join(server.address, {name = "åda", data = {hat = 2}}) == OK, ada.error_message)
	ada.message_received.connect(func(type, arg, _sender): heard.append([type, arg]))
	ada.public_state_changed.connect(func(key, value): heard.append([key, value]))
	ada.refused.connect(func(input, _detail): heard.append(input))
	await until("she has her health and her greeting", func(): return ada.me.shared.get("health") == 100 and heard)
	ada.me.shared_changed.connect(func(key, value): heard.append([key, value]))
	ada.send("echo", [0.1, "港", Vector2(1, 2)])
	ada.dismount()
	await until("all have come", func(): return heard.size() == 5)
	var sent = [0.1, "港", {"x": 1.0, "y": 2.0}]
	for expected in [["hello", {"to": "åda"}], ["echo", sent], ["last", sent], ["health", 99.0], "dismount"]:
		check(expected in heard, [expected, heard])
	check(ada.me.data.hat == 2 and ada.shared.count == 1 and ada.public_state.last[1] == "港", "the states")


func test_buttons_reach_the_controller():
	var server = await serve(write("toml", "character.controller = 'helipad:shooter'\n" + FLOOR))
	var ada = await join(server.address, "ada")
	ada.hold("crouch", true)
	await until("she crouches", func(): return ada.me.controller.get("crouching") and ada.me.controller.height < 1.2)
	ada.hold("crouch", false)
	ada.look(Quaternion(Vector3.UP, -PI / 2))
	ada.steer(Vector2(0, 1))
	await until("she walks where she looks", func(): return ada.me.transform.origin.x > 1)
	check(absf(ada.me.transform.origin.z) < 0.5 and not ada.me.controller.crouching, ada.me.transform)


func test_tiles_are_queried_in_pixels():
	var tiles = "[[plane]]\nname = 'map'\n[[tile_layer]]\nname = 'gems'\nplane = 'map'\nrows = ['.*']\nlegend.'*'.name = 'gem'"
	var ada = await join((await serve(write("toml", FLOOR + tiles))).address, "ada")
	var triangle = resource("ConvexPolygonShape2D", {points = [Vector2(-3, -3), Vector2(3, -3), Vector2(0, 3)]})
	for shape in [resource("CircleShape2D", {radius = 4}), resource("RectangleShape2D", {size = Vector2(8, 8)}), triangle]:
		var cells = await ada.query_tiles("gems", shape, Transform2D(0.3, Vector2(24, 8)))
		check(cells.size() == 1 and cells[0].x == 1 and cells[0].tile == "gem", cells)
	check(await ada.query_tiles("none", triangle, Transform2D()) == [], "a refusal gives no cells")


func test_a_room_is_made_and_joined_by_its_code():
	var server = await serve("", ["--max-rooms", "3"])
	var ada = new_client()
	check(await ada.join(server.address, {name = "ada", create = ""}) == OK, ada.error_message)
	var bob = await join(server.address, "bob", {room = ada.current_room})
	await until("bob sees ada", func(): return bob.find("ada"))
	check(ada.current_room != "harbour" and await ada.join("", {spectate = true}) == OK and not ada.me, "she joins to watch")
	check(ada.current_room == "harbour", "the room that she made is not asked for again")


func test_a_join_during_a_game_keeps_the_name():
	var server = await serve(write("toml", FLOOR))
	var ada = await join(server.address, "ada", {link_delay = 0.05})
	check(await ada.join("", {name = "ada"}) == OK, ada.error_message)
	ada.ended.connect(func(_error): ada.join("", {name = "eve"}), CONNECT_ONE_SHOT)
	check(await ada.join("", {name = "ada"}) == ERR_SKIP, "the later join takes over")
	await until("she has her new name", func(): return ada.me and ada.me.name == "eve")
	await wait(0.2)
	ada.free()
	check(await new_client().join(server.address, {name = "eve"}) == OK, "a reloaded scene gets the name again")


func test_a_long_frame_does_not_fail_a_join():
	var server = await serve(write("toml", FLOOR))
	get_tree().process_frame.connect(OS.delay_msec.bind(4600), CONNECT_ONE_SHOT)
	var ada = new_client()
	check(await ada.join(server.address) == OK, ada.error_message)


func test_pausing_freeing_and_changing_scene_harm_nothing():
	var server = await serve(write("toml", FLOOR))
	var bob = await join(server.address, "bob")
	var ada = await join(server.address, "ada")
	var scene = add(self, "Node3D")
	ada.reparent(scene)
	add(scene, HelipadInput.new())
	Input.action_press("move_right")
	await until("she walks", func(): return bob.find("ada") and bob.find("ada").velocity.x > 4)
	get_tree().paused = true
	await until("she stands still", func(): return bob.find("ada").velocity.x == 0)
	get_tree().paused = false
	check(ada.state == HelipadClient.State.PLAYING, "she is still there")
	scene.free()
	await until("she has left", func(): return not bob.find("ada"))

	var joining = new_client()
	joining.join(server.address)
	await get_tree().process_frame
	joining.free()
	bob.entity_appeared.connect(func(_entity): bob.leave())
	await join(server.address, "cy")
	await until("bob has left from a signal", func(): return bob.state == HelipadClient.State.ENDED)


func test_a_key_shows_in_the_next_frame_and_corrections_are_small():
	if not has_extension:
		return check(true, "nothing is predicted")
	var server = await serve(write("toml", FERRY))
	var ada = await join(server.address, "ada", {link_delay = 0.075, link_loss = 0.05})
	add(self, HelipadInput.new())
	await wait(2)
	var on_deck = func(): return ada.me.transform.origin.x - ada.find("ferry").transform.origin.x
	var moves = []
	for press in 15:
		await get_tree().process_frame
		var before = on_deck.call()
		var action = "move_left" if press % 2 == 0 else "move_right"
		Input.action_press(action)
		# This signal comes before a frame's processing, so one frame has been drawn since the press.
		await get_tree().process_frame
		moves.append(absf(on_deck.call() - before))
		Input.action_release(action)
		await wait(0.2)
	# The clock drifts, so a frame may fall on the very start of a tick.
	moves.sort()
	check(moves[3] > 0.002, moves)
	var corrections = []
	for frame in 240:
		(Input.action_press if frame % 40 < 20 else Input.action_release).call("move_left")
		await get_tree().process_frame
		corrections.append(ada.stats().last_correction)
	corrections.sort()
	check(corrections[180] < 0.02, corrections[180])
