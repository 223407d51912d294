extends Node
## Climbs in a predicted vehicle, and prints the height at which a second player sees it.


func _ready():
	Engine.max_fps = 60
	var address = ":".join(OS.get_cmdline_user_args())
	var pilot = HelipadClient.new()
	var witness = HelipadClient.new()
	add_child(pilot)
	add_child(witness)
	if await pilot.join(address) != OK or await witness.join(address) != OK:
		printerr(pilot.error_message, witness.error_message)
		get_tree().quit(1)
		return
	await _change_scenes(witness, address)
	while not pilot.vehicle:
		pilot.ride()
		await get_tree().create_timer(0.3).timeout
	pilot.steer(Vector2(0, 1))
	var seen = witness.entities[pilot.vehicle.id]
	while seen.transform.origin.y < 20 or not pilot.predicting:
		await get_tree().process_frame
	print("the server has the %s at %.1f m" % [seen.kind, seen.transform.origin.y])
	get_tree().quit()


# An export checks nothing, so a freed node that is still used crashes only here.
func _change_scenes(client, address):
	var scene = Node3D.new()
	var spawner = HelipadSpawner.new()
	spawner.local_player = CharacterBody3D.new()
	spawner.client = client
	var level = HelipadLevel.new()
	level.client = client
	for node in [spawner.local_player, spawner, level]:
		scene.add_child(node)
	add_child(scene)
	await get_tree().create_timer(0.1).timeout
	remove_child(scene)
	await client.join(address)
	await get_tree().create_timer(0.7).timeout
	scene.free()
