extends RefCounted
## Opens sockets to one server, and decides whether to trust it. Poll it until it is ready or has failed.

const CertificateProbe := preload("certificate_probe.gd")
const Socket := preload("socket.gd")

const DEFAULT_PORT := 7777
const ADDRESS := r"^(?:(?<scheme>wss?|https?)://)?(?:\[(?<ipv6>[\da-fA-F:.]+)\]|(?<host>[\w.-]+))(?::(?<port>\d{1,5}))?(?<path>/\S*)?$"

var address: String
var is_ready := false
var error := OK
var error_message := ""
## What to say if a socket does not trust the server.
var distrust := ""

var _url := ""
var _host := ""
var _ip := ""
var _port := DEFAULT_PORT
var _trust: HelipadClient.Trust
var _fingerprint: String
var _authority: X509Certificate
var _has_secrets: bool
var _lookup := IP.RESOLVER_INVALID_ID
var _probe: CertificateProbe
# Null accepts any certificate. A resume sends a secret, and so may need more than the join.
var _join_tls: TLSOptions
var _resume_tls: TLSOptions


func _init(client: HelipadClient, server: String, has_secrets: bool, needs_websocket: bool) -> void:
	address = server.strip_edges()
	_trust = client.trust
	_fingerprint = client.fingerprint.replace(":", "").strip_edges().to_lower()
	_authority = client.authority
	_has_secrets = has_secrets
	_parse_address(needs_websocket)
	if _trust == HelipadClient.Trust.PIN and (_fingerprint.length() != 64 or not _fingerprint.is_valid_hex_number()):
		_fail(ERR_INVALID_PARAMETER, "the fingerprint must be the 64 hexadecimal digits that the server logs")


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _lookup != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_lookup)


func poll() -> void:
	if is_ready or error != OK:
		return
	if _probe:
		_probe.poll()
		if _probe.certificate:
			_trust_probed_certificate()
	elif _ip or (_url and _trust != HelipadClient.Trust.PIN):
		_choose_trust()
	else:
		_resolve()


func open(resumes: bool) -> Socket:
	return Socket.new(_url, _host, _ip, _port, _resume_tls if resumes else _join_tls)


func _parse_address(needs_websocket: bool) -> void:
	var parts := RegEx.create_from_string(ADDRESS).search(address)
	if not parts or parts.get_string("port").to_int() > 65535:
		_fail(ERR_INVALID_PARAMETER, "the address must be like example.com:7777 or wss://example.com")
		return
	var scheme := parts.get_string("scheme").replace("http", "ws")
	_host = parts.get_string("host") + parts.get_string("ipv6")
	_ip = _host if _host.is_valid_ip_address() else ""
	_port = 443 if scheme == "wss" else 80 if scheme == "ws" else DEFAULT_PORT
	if parts.get_string("port"):
		_port = parts.get_string("port").to_int()
	if scheme or needs_websocket:
		var is_plain := _trust == HelipadClient.Trust.ANY or _trust == HelipadClient.Trust.INSECURE
		var path := parts.get_string("path").trim_suffix("/").trim_suffix("/v1/play")
		var host := "[%s]" % _host if ":" in _host else _host
		_url = "%s://%s:%d%s/v1/play" % [scheme if scheme else "ws" if is_plain else "wss", host, _port, path]


func _resolve() -> void:
	if _lookup == IP.RESOLVER_INVALID_ID:
		_lookup = IP.resolve_hostname_queue_item(_host)
	if IP.get_resolve_item_status(_lookup) == IP.RESOLVER_STATUS_WAITING:
		return
	# A server listens on IPv4 unless it is told otherwise.
	for ip: String in IP.get_resolve_item_addresses(_lookup):
		if not _ip or (":" in _ip and not ":" in ip):
			_ip = ip
	if not _ip:
		_fail(ERR_CANT_RESOLVE, "there is no host named %s" % _host)


func _is_loopback() -> bool:
	return _host == "localhost" or _ip.begins_with("127.") or _ip in ["::1", "0:0:0:0:0:0:0:1"]


func _choose_trust() -> void:
	var is_any := _trust == HelipadClient.Trust.ANY
	if _trust == HelipadClient.Trust.INSECURE or (is_any and _is_loopback()):
		is_ready = true
	elif _url.begins_with("ws://"):
		is_ready = is_any and not _has_secrets
		if not is_ready:
			_fail(ERR_UNAUTHORIZED, "ws:// is not encrypted; use wss://, or set the client's trust to Insecure")
	elif _trust == HelipadClient.Trust.PIN and OS.has_feature("web"):
		_fail(ERR_UNAVAILABLE, "a browser cannot pin a certificate; set the client's trust to Verify")
	elif _trust == HelipadClient.Trust.PIN or (is_any and not _has_secrets and not _url):
		_probe = CertificateProbe.new(_ip, _port)
	else:
		_require(TLSOptions.client(_authority))
		distrust = "the server's certificate is not for %s, or no trusted authority has signed it" % _host
		if is_any:
			distrust += "; set the client's trust to Pin with the server's fingerprint, or to Insecure"


func _trust_probed_certificate() -> void:
	if _trust == HelipadClient.Trust.ANY:
		_resume_tls = _probe.pinned_options() if _probe.is_self_signed() else TLSOptions.client(_authority)
		distrust = "the server's certificate has changed or cannot be verified, so the client does not resume"
		is_ready = true
	elif _probe.fingerprint() != _fingerprint:
		_fail(ERR_UNAUTHORIZED, "the server's certificate has another fingerprint: %s" % _probe.fingerprint())
	elif not _probe.is_self_signed():
		_fail(ERR_UNAUTHORIZED, "Godot can pin only a self-signed certificate; set the client's trust to Verify")
	else:
		_require(_probe.pinned_options())
		distrust = "the server's certificate has expired, or is no longer the one with this fingerprint"
	_probe = null


func _require(tls: TLSOptions) -> void:
	_join_tls = tls
	_resume_tls = tls
	is_ready = true


func _fail(code: Error, message: String) -> void:
	error = code
	error_message = message
