extends RefCounted
## Reads a server's certificate, which Godot does not show. DTLS 1.2 sends it in the clear, so this starts a handshake
## and relays its packets. It proves nothing: a real handshake has to follow.

const LOOPBACK := "127.0.0.1"
const RETRY_MSEC := 1000
const RECORD_HEADER := 13
const FRAGMENT_HEADER := 12
const HANDSHAKE_RECORD := 22
const CERTIFICATE_MESSAGE := 11
const MAX_MESSAGE := 65536

## In DER. It is empty until it has arrived.
var certificate := PackedByteArray()

var _ip: String
var _port: int
var _udp: PacketPeerUDP
# Godot talks to this. With the server's own socket, it could read a quick answer before the probe has seen it.
var _relay: PacketPeerUDP
var _dtls: PacketPeerDTLS
var _retry_at := 0
var _has_cookie := false
var _fragments: Dictionary[int, PackedByteArray] = {}


func _init(ip: String, port: int) -> void:
	_ip = ip
	_port = port


func poll() -> void:
	if Time.get_ticks_msec() >= _retry_at:
		_start()
	while _udp.get_available_packet_count() > 0:
		var datagram := _udp.get_packet()
		_read_records(datagram)
		if not _has_cookie:
			_has_cookie = true
			_retry_at = Time.get_ticks_msec() + RETRY_MSEC
			_relay.put_packet(datagram)
	if _dtls.get_status() == PacketPeerDTLS.STATUS_HANDSHAKING:
		_dtls.poll()
	while _relay.get_available_packet_count() > 0:
		_udp.put_packet(_relay.get_packet())


func fingerprint() -> String:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(certificate)
	return hashing.finish().hex_encode()


## Whether its issuer is its subject.
func is_self_signed() -> bool:
	var fields: Array[PackedByteArray] = [certificate]
	for _depth: int in 2:
		fields = _der_items(fields[0]) if fields else fields
	return fields.size() > 5 and fields[3] == fields[5]


## Accepts only the holder of this certificate.
func pinned_options() -> TLSOptions:
	var pinned := X509Certificate.new()
	var text := Marshalls.raw_to_base64(certificate)
	pinned.load_from_string("-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n" % text)
	return TLSOptions.client_unsafe(pinned)


func _start() -> void:
	_retry_at = Time.get_ticks_msec() + RETRY_MSEC
	_has_cookie = false
	_fragments.clear()
	_udp = PacketPeerUDP.new()
	_dtls = PacketPeerDTLS.new()
	_relay = PacketPeerUDP.new()
	var inner := PacketPeerUDP.new()
	if _udp.connect_to_host(_ip, _port) != OK or _relay.bind(0, LOOPBACK) != OK or inner.bind(0, LOOPBACK) != OK:
		return
	_relay.connect_to_host(LOOPBACK, inner.get_local_port())
	inner.connect_to_host(LOOPBACK, _relay.get_local_port())
	_dtls.connect_to_peer(inner, _ip, TLSOptions.client_unsafe())


func _read_records(datagram: PackedByteArray) -> void:
	while datagram.size() >= RECORD_HEADER:
		var end := RECORD_HEADER + _number(datagram, 11, 2)
		var record := datagram.slice(RECORD_HEADER, end)
		while datagram[0] == HANDSHAKE_RECORD and record.size() >= FRAGMENT_HEADER:
			var fragment_end := FRAGMENT_HEADER + _number(record, 9, 3)
			if record[0] == CERTIFICATE_MESSAGE and _number(record, 6, 3) < MAX_MESSAGE:
				_add_fragment(_number(record, 6, 3), record.slice(FRAGMENT_HEADER, fragment_end))
			record = record.slice(fragment_end)
		datagram = datagram.slice(end)


# The message holds the length of the whole chain, and then each certificate after its own length.
func _add_fragment(offset: int, bytes: PackedByteArray) -> void:
	if bytes.is_empty():
		return
	_fragments[offset] = bytes
	var message := PackedByteArray()
	while _fragments.has(message.size()):
		message.append_array(_fragments[message.size()])
	if message.size() > 6 and message.size() >= 6 + _number(message, 3, 3):
		certificate = message.slice(6, 6 + _number(message, 3, 3))


static func _number(bytes: PackedByteArray, offset: int, size: int) -> int:
	var number := 0
	for byte: int in bytes.slice(offset, offset + size):
		number = number << 8 | byte
	return number


static func _der_header_size(bytes: PackedByteArray) -> int:
	return 2 if bytes.size() < 2 or bytes[1] < 128 else 2 + mini(bytes[1] - 128, 3)


static func _der_items(sequence: PackedByteArray) -> Array[PackedByteArray]:
	var items: Array[PackedByteArray] = []
	var rest := sequence.slice(_der_header_size(sequence))
	while rest.size() >= 2:
		var header := _der_header_size(rest)
		var end := header + (rest[1] if header == 2 else _number(rest, 2, header - 2))
		items.append(rest.slice(0, end))
		rest = rest.slice(end)
	return items
