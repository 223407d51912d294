extends "res://support/case.gd"


func test_the_harbour_is_drawn_and_flown():
	var game = load("res://main.tscn").instantiate()
	var client = game.get_node("Client")
	client.address = (await serve()).address
	add_child(game)
	await until("the level has loaded", func(): return client.me and client.find("ship"))
	check(client.find("ship").node.position.is_equal_approx(client.find("ship").transform.origin), "the ship is drawn")
	await wait(0.2)
	Input.action_press("ride")
	await until("the player flies", func(): return "climbs" in game.get_node("Help").text)
	Input.action_press("jump")
	await until("it climbs", func(): return client.vehicle.transform.origin.y > 8)
	Input.action_release("jump")
	Input.action_press("move_forward")
	await until("it flies north", func(): return client.vehicle.transform.origin.z < 5)
	Input.action_release("move_forward")
	await until("it hovers", func(): return client.vehicle.velocity.length() < 0.7)
	check(client.vehicle.transform.origin.y > 7, client.vehicle.transform.origin)
