extends Node2D
## Joins a server that runs level.tscn. For another server, change the address of the node Client.

@onready var _client: HelipadClient = $Client
@onready var _help: Label = $Help


func _ready() -> void:
	_client.ended.connect(func(_error: Error) -> void: _help.text = _client.error_message)
	await _client.join()
