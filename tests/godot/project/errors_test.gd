extends "support/case.gd"

const Dialer = preload("addons/helipad/net/dialer.gd")
const Socket = preload("addons/helipad/net/socket.gd")


class RemoteDialer:
	extends Dialer

	func _is_loopback():
		return false


func _expect(address, options, error, words, properties = {}):
	var client = new_client(properties)
	var result = await client.join(address, options)
	var says_why = words == "" or words in client.error_message
	check(result == error and says_why, "%s: %s: %s" % [address, error_string(result), client.error_message])


func test_a_join_that_fails_says_why():
	var server = await serve(write("toml", "max_players = 1\n" + FLOOR), ["--password", "sesame"])
	for address in [server.address, "ws://" + server.address]:
		await _expect(address, {}, ERR_UNAUTHORIZED, "password")
		await _expect(address, {password = "sesame", room = "attic"}, ERR_DOES_NOT_EXIST, "attic")
		await _expect(address, {password = "sesame", name = "x".repeat(99)}, ERR_INVALID_PARAMETER, "64")
	await _expect("localhost:%d" % server.port, {password = "sesame"}, OK, "")
	await _expect(server.address, {password = "sesame"}, ERR_BUSY, "full")
	await _expect(server.address, {pasword = "sesame"}, ERR_INVALID_PARAMETER, "pasword")
	await _expect("no address", {}, ERR_INVALID_PARAMETER, "example.com:7777")
	stop(server)
	for address in [server.address, "ws://" + server.address]:
		await _expect(address, {}, ERR_CANT_CONNECT, "no server answers")


func test_a_server_that_stays_silent_or_is_of_another_version():
	var listener = TCPServer.new()
	listener.listen(0, "127.0.0.1")
	await _expect("ws://127.0.0.1:%d" % listener.get_local_port(), {}, ERR_CANT_CONNECT, "could not join")
	# The extension always names its own version. The core's tests give it a server of another.
	if has_extension:
		return
	var client = new_client()
	var errors = []
	client.ended.connect(errors.append)
	client.join((await serve()).address)
	client._join.protocol = 999
	await until("it has ended", func(): return errors)
	check(errors == [ERR_UNAVAILABLE] and "protocol" in client.error_message, client.error_message)


func test_a_join_outwaits_the_delay_for_an_address_that_has_guessed():
	var server = await serve("", ["--password", "sesame"])
	var guessers = []
	var guessed = [0]
	for index in 100:
		guessers.append(WebSocketPeer.new())
		guessers[index].connect_to_url("ws://%s/v1/play" % server.address)
	var guess = func():
		for peer in guessers:
			if _polled(peer).get_ready_state() == WebSocketPeer.STATE_OPEN and not peer.has_meta("sent"):
				peer.set_meta("sent", true)
				peer.send_text('{"join": {"password": "wrong"}}')
				guessed[0] += 1
		return guessed[0] == guessers.size()
	await until("all have guessed", guess)
	await _expect(server.address, {password = "sesame"}, OK, "")


func test_certificates_are_pinned_or_verified():
	var crypto = Crypto.new()
	var key = crypto.generate_rsa(2048)
	var certificate = crypto.generate_self_signed_certificate(key, "CN=localhost", "20200101000000", "20990101000000")
	var files = ["--cert", write("pem", certificate.save_to_string()), "--key", write("key", key.save_to_string())]
	var server = await serve("", ["--tls"] + files)
	var pin = {trust = HelipadClient.Trust.PIN, fingerprint = server.fingerprint}
	var verify = {trust = HelipadClient.Trust.VERIFY}
	for scheme in ["", "wss://"]:
		var address = "%slocalhost:%d" % [scheme, server.port]
		await _expect(address, {}, OK, "", pin)
		await _expect(address, {}, ERR_UNAUTHORIZED, "another fingerprint", pin.merged({fingerprint = "ab".repeat(32)}, true))
		await _expect(address, {}, ERR_UNAUTHORIZED, "certificate", verify)
		await _expect(address, {}, OK, "", verify.merged({authority = certificate}))
		await _expect(scheme + server.address, {}, ERR_UNAUTHORIZED, "certificate", verify.merged({authority = certificate}))


func _open(dialer, resumes):
	await until("the dialer decides", func(): return _polled(dialer).is_ready or dialer.error != OK)
	if dialer.error != OK:
		return Socket.State.UNTRUSTED
	var socket = dialer.open(resumes)
	await until("the socket decides", func(): return _polled(socket).state != Socket.State.CONNECTING)
	return socket.state


func test_beyond_this_machine_a_secret_goes_only_to_a_known_server():
	var server = await serve()
	var client = new_client()
	for address in [server.address, "ws://" + server.address]:
		check(await _open(RemoteDialer.new(client, address, true, false), false) == Socket.State.UNTRUSTED, address)
	var dialer = RemoteDialer.new(client, server.address, false, false)
	for resumes in [false, true]:
		check(await _open(dialer, resumes) == Socket.State.OPEN, "without a secret, any certificate will do")
	stop(server)
	await serve("", ["--port", str(server.port)])
	check(await _open(dialer, true) == Socket.State.UNTRUSTED, "a resume needs the first certificate")


func _polled(object):
	object.poll()
	return object
