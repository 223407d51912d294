extends RefCounted
## One connection that carries whole packets, by DTLS or by WebSocket. It never blocks.

enum State { CONNECTING, OPEN, CLOSED, UNTRUSTED }
# Godot does not say why a handshake failed. If it fails before and after one without the check, it was the certificate.
enum Attempt { FIRST, UNCHECKED, LAST }

## Any other code would remove the player's character.
const RESUMABLE_CLOSE := 4000
const BUFFER_BYTES := 1 << 24

var state := State.CONNECTING

var _url: String
var _host: String
var _ip: String
var _port: int
var _tls: TLSOptions
var _attempt := Attempt.FIRST
var _has_opened := false
var _dtls: PacketPeerDTLS
var _web: WebSocketPeer


## With a [param url] it is a WebSocket. Without [param tls] it accepts any certificate.
func _init(url: String, host: String, ip: String, port: int, tls: TLSOptions) -> void:
	_url = url
	_host = host
	_ip = ip
	_port = port
	_tls = tls
	_connect(tls if tls else TLSOptions.client_unsafe())


func poll() -> void:
	if state > State.OPEN:
		return
	var now := _poll_web() if _web else _poll_dtls()
	var has_failed := now == State.CLOSED and state == State.CONNECTING
	if has_failed and _tls and _attempt == Attempt.FIRST:
		_attempt = Attempt.UNCHECKED
		_connect(TLSOptions.client_unsafe())
	elif now == State.OPEN and _attempt == Attempt.UNCHECKED:
		close()
		state = State.CONNECTING
		_attempt = Attempt.LAST
		_connect(_tls)
	elif has_failed and _attempt == Attempt.LAST:
		state = State.UNTRUSTED
	else:
		state = now
		_has_opened = _has_opened or state == State.OPEN


## Empty if there is none. The last packets can still be read after the connection has closed.
func receive() -> PackedByteArray:
	if _web:
		return _web.get_packet() if _web.get_available_packet_count() > 0 else PackedByteArray()
	# DTLS decrypts one packet a poll.
	if _dtls.get_status() == PacketPeerDTLS.STATUS_CONNECTED and _dtls.get_available_packet_count() == 0:
		_dtls.poll()
	var has_packet := _dtls.get_status() == PacketPeerDTLS.STATUS_CONNECTED and _dtls.get_available_packet_count() > 0
	return _dtls.get_packet() if has_packet else PackedByteArray()


func send(packet: PackedByteArray, as_text := false) -> void:
	if _web and _web.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_web.send(packet, WebSocketPeer.WRITE_MODE_TEXT if as_text else WebSocketPeer.WRITE_MODE_BINARY)
	elif _dtls and _dtls.get_status() == PacketPeerDTLS.STATUS_CONNECTED:
		_dtls.put_packet(packet)


## For a person to read, once it has closed.
func close_reason() -> String:
	if _web and _web.get_close_reason():
		return _web.get_close_reason()
	return "the connection was closed" if _has_opened else "no server answers"


func close() -> void:
	state = State.CLOSED
	if _web:
		_web.close(RESUMABLE_CLOSE)
	else:
		_dtls.disconnect_from_peer()


func _connect(tls: TLSOptions) -> void:
	if _url:
		_web = WebSocketPeer.new()
		_web.inbound_buffer_size = BUFFER_BYTES
		_web.connect_to_url(_url, tls)
		return
	var udp := PacketPeerUDP.new()
	_dtls = PacketPeerDTLS.new()
	if udp.connect_to_host(_ip, _port) == OK:
		_dtls.connect_to_peer(udp, _host, tls)


func _poll_web() -> State:
	_web.poll()
	match _web.get_ready_state():
		WebSocketPeer.STATE_CONNECTING:
			return State.CONNECTING
		WebSocketPeer.STATE_OPEN:
			if state == State.CONNECTING and not OS.has_feature("web"):
				_web.set_no_delay(true)
			return State.OPEN
	return State.CLOSED


func _poll_dtls() -> State:
	_dtls.poll()
	match _dtls.get_status():
		PacketPeerDTLS.STATUS_HANDSHAKING:
			return State.CONNECTING
		PacketPeerDTLS.STATUS_CONNECTED:
			return State.OPEN
	return State.CLOSED
