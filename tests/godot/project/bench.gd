extends "support/case.gd"

const PlayTest = preload("play_test.gd")


func _percentile(samples, share):
	samples.sort()
	return samples[ceili(share * samples.size()) - 1]


func test_the_time_of_a_frame():
	var world = FLOOR + "[[path]]\nname = 'round'\npoints = [{ position = [-40, 1, 0] }, { position = [40, 1, 30] }]\n"
	for index in 178:
		var follow = "{ path = 'round', speed = 3, progress = %f, ping_pong = true, h_offset = %d }" % [index * 0.4, index % 30]
		var moving = "kind = 'mob'\nfollow = " + follow
		var falling = "kind = 'crate'\nposition = [%d, 5, 20]\ngravity_scale = 0\nspin = [0, 1, 0]" % (index - 90)
		world += "[[entity]]\nname = 'e%d'\n%s\n" % [index, falling if index % 6 == 0 else moving]
	var ada = await join((await serve(write("toml", world))).address, "ada")
	var input = add(self, HelipadInput.new())
	await wait(2)
	ada.set_process(false)
	input.set_process(false)
	Input.action_press("move_left")
	var update = func():
		input._process(0)
		ada._process(0)
	await _time("A frame with %d entities" % ada.entities.size(), update)
	var nodes = []
	for entity in ada.entities.values():
		nodes.append(add(self, "Node3D"))
		entity.attach(nodes[-1])
	await _time("The same, with a node on each", update)
	var move_nodes = func():
		for node in nodes:
			node.global_transform = node.global_transform.translated(Vector3.UP)
	await _time("As a baseline, GDScript that only moves those nodes", move_nodes)
	check(nodes.size() == 180, nodes.size())


func _time(what, work):
	var times = []
	for frame in 400:
		await get_tree().process_frame
		var start = Time.get_ticks_usec()
		work.call()
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	print("%s: median %.2f ms, 99%% %.2f ms" % [what, _percentile(times, 0.5), _percentile(times, 0.99)])


func test_corrections():
	var server = await serve(write("toml", PlayTest.FERRY.replace("[30, 0.5, 30]", "[300, 0.5, 300]")))
	var ada = await join(server.address, "ada", {link_delay = 0.075, link_jitter = 0.02, link_loss = 0.05})
	var random = RandomNumberGenerator.new()
	random.seed = 1
	for activity in ["on a deck", "in flight"]:
		await wait(2)
		var corrections = []
		var count = ada.stats().corrections
		for frame in 1800:
			if frame % 20 == 0:
				var craft = ada.find("craft").transform.origin - ada.me.transform.origin
				var wander = Vector2(random.randf_range(-1, 1), random.randf_range(-1, 1))
				var is_far = craft.length() > 3.5 and not ada.vehicle
				ada.steer(Vector2(0, random.randf()) if ada.vehicle else Vector2(craft.x, -craft.z) if is_far else wander, 0)
			if ada.vehicle:
				ada.look(Quaternion.from_euler(Vector3(0.3 * sin(frame / 130.0), frame / 100.0, 0)))
			await get_tree().process_frame
			if ada.stats().corrections != count:
				count = ada.stats().corrections
				corrections.append(ada.stats().last_correction * 1000)
		print("%d corrections %s: 99%% %.2f mm, worst %.1f mm" % [corrections.size(), activity, _percentile(corrections, 0.99), corrections.max()])
		ada.ride()
		await until("she flies", func(): return ada.vehicle)
