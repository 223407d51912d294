extends Node
## Passes UDP and TCP on to a server on loopback, until it is told to break.

var address

var _port
var _is_down = false
var _udp = UDPServer.new()
var _tcp = TCPServer.new()
var _udp_pairs = []
var _tcp_pairs = []


func _init(server_port):
	_port = server_port
	while not _udp.is_listening():
		_tcp.stop()
		_tcp.listen(0, "127.0.0.1")
		_udp.listen(_tcp.get_local_port(), "127.0.0.1")
	address = "127.0.0.1:%d" % _tcp.get_local_port()


## The connections that were open stay dead.
func outage(seconds):
	_is_down = true
	var dead = _udp_pairs + _tcp_pairs
	_udp_pairs = []
	_tcp_pairs = []
	await get_tree().create_timer(seconds).timeout
	_is_down = false
	set_meta("dead", dead)


func _process(_delta):
	_accept()
	for pair in _udp_pairs:
		for side in 2:
			while pair[side].get_available_packet_count() > 0:
				pair[1 - side].put_packet(pair[side].get_packet())
	for pair in _tcp_pairs:
		if pair.all(func(peer): return peer.poll() == OK and peer.get_status() == StreamPeerTCP.STATUS_CONNECTED):
			for side in 2:
				if pair[side].get_available_bytes() > 0:
					pair[1 - side].put_data(pair[side].get_data(pair[side].get_available_bytes())[1])


func _accept():
	_udp.poll()
	while _udp.is_connection_available():
		var pair = [_udp.take_connection(), PacketPeerUDP.new()]
		if not _is_down and pair[1].connect_to_host("127.0.0.1", _port) == OK:
			_udp_pairs.append(pair)
	while _tcp.is_connection_available():
		var pair = [_tcp.take_connection(), StreamPeerTCP.new()]
		if not _is_down and pair[1].connect_to_host("127.0.0.1", _port) == OK:
			_tcp_pairs.append(pair)
