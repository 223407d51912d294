extends "res://support/case.gd"


func _enter(server):
	var game = load("res://main.tscn").instantiate()
	game.get_node("Client").address = server.address
	game.get_node("Binding").differs.connect(func(lines): check(false, lines))
	return add(self, game)


func test_the_platformer_has_coins_and_a_dash():
	var server = await serve("res://level.tscn")
	var game = _enter(server)
	var client = game.get_node("Client")
	await until("the player has a node", func(): return game.has_node("Player"))
	Input.action_press("move_right")
	await until("a coin is taken", func(): return not game.get_node("Level/Coins/Coin1").visible)
	Input.action_release("move_right")
	await until("it counts", func(): return game.get_node("Player/Name").text.ends_with(": 1"))
	Input.action_press("dash")
	await until("the player dashes", func(): return client.me.controller.dashing)

	var second = _enter(server)
	await until("a latecomer has no such coin", func(): return not second.has_node("Level/Coins/Coin1"))
	await wait(1)
	var ferries = [game, second].map(func(each): return each.get_node("Level/Ferry").position)
	check(ferries[0].distance_to(ferries[1]) < 30, ferries)
