extends RefCounted
## Compares rays in Godot's physics with the same rays on the server.

const TOLERANCE = 0.02


## Each ray is a start and an end in the world. Returns each one's distance to its first hit, or -1.
static func on_server(test, level_file, rays, tick = 0, more_toml = ""):
	var numbers = rays.map(func(ray): return [ray[0].x, ray[0].y, -ray[0].z, ray[1].x, ray[1].y, -ray[1].z])
	var code = """const rays = %s, V = (n) => new Vector3(...n);
		$.onUpdate(() => { if (helipad.tick === %d) for (let at = 0; at < rays.length; at += 100)
		  $.log('RAYS', rays.slice(at, at + 100).map((ray) => {
			const from = V(ray.slice(0, 3)), way = V(ray.slice(3)).sub(from);
			return $.raycast(from, way, way.length())?.hit.point.sub(from).length().toFixed(4) ?? -1;
		  }).join()); });""" % [JSON.stringify(numbers), tick]
	var level = ProjectSettings.globalize_path(level_file)
	var world = test.write("toml", test.rules(code) + "%s\n[[import]]\nfile = '%s'\n" % [more_toml, level])
	var output = []
	var ticks = str(tick + 1)
	var status = OS.execute("helipad-server", ["simulate", "--world", world, "--ticks", ticks, "--every", ticks], output, true)
	test.check(status == 0, output[0].left(2000))
	var distances = []
	for line in output[0].split("\n"):
		if "RAYS " in line:
			distances += Array(line.get_slice("RAYS ", 1).split_floats(","))
	return distances


static func in_godot(node, rays, mask = 0xffffffff):
	var space = node.get_world_3d().direct_space_state
	var distances = []
	for ray in rays:
		var hit = space.intersect_ray(PhysicsRayQueryParameters3D.create(ray[0], ray[1], mask))
		distances.append(hit.position.distance_to(ray[0]) if hit else -1)
	return distances


static func in_godot_2d(node, rays, pixels_per_meter):
	var distances = []
	for ray in rays:
		var ends = ray.map(func(point): return Vector2(point.x, -point.y) * pixels_per_meter)
		var hit = node.get_world_2d().direct_space_state.intersect_ray(PhysicsRayQueryParameters2D.create(ends[0], ends[1]))
		distances.append(hit.position.distance_to(ends[0]) / pixels_per_meter if hit else -1)
	return distances


## Straight down, off the round numbers where edges lie.
static func grid(half_width, count):
	var rays = []
	for index in count * count:
		var share = Vector2(index % count + 0.37, floorf(index / float(count)) + 0.61) / count
		var place = Vector3(share.x * 2 - 1, 0, share.y * 2 - 1) * half_width
		rays.append([place + Vector3.UP * 60, place + Vector3.DOWN * 60])
	return rays


static func count_agreeing(first, second):
	return range(mini(first.size(), second.size())).filter(func(at): return absf(first[at] - second[at]) <= TOLERANCE).size()
