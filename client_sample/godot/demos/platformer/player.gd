extends Node2D
## Only draws a player. movement.js moves it, on the server and in the client's prediction.

var entity: HelipadEntity

@onready var _body: Polygon2D = $Body
@onready var _name: Label = $Name


func _ready() -> void:
	_body.color = Color.from_hsv(fmod(entity.id * 0.38, 1), 0.7, 0.95)


func _process(_delta: float) -> void:
	var controller := entity.controller
	_name.text = "%s: %d" % [entity.name, entity.shared.get("coins", 0)]
	_body.scale = Vector2(1.4, 0.7) if controller.get("dashing") else Vector2.ONE
	_body.scale.x *= -1 if controller.get("facesLeft") else 1
