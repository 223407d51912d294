extends Node3D
## Joins the server's built-in harbour. For another server, change the address of the node Client.

@onready var _client: HelipadClient = $Client
@onready var _help: Label = $Help


func _ready() -> void:
	await _client.join()


func _process(_delta: float) -> void:
	if _client.state == HelipadClient.State.ENDED:
		_help.text = _client.error_message
	elif _client.state == HelipadClient.State.RESUMING:
		_help.text = "Reconnecting…"
	elif _client.vehicle and _client.vehicle.kind == "helicopter":
		_help.text = "Space climbs and C descends. W A S D lean. Drag to turn. E leaves."
	elif _client.me:
		_help.text = "W A S D move, and Space jumps. Drag to look. E boards or leaves a vehicle."
