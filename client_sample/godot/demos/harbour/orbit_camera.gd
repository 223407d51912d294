extends Camera3D
## Circles the player, or the player's vehicle, as the mouse is dragged.

const RADIANS_PER_PIXEL := 0.005

@export var client: HelipadClient

var _distance := 6.0


func _ready() -> void:
	rotation.x = -0.3


func _process(delta: float) -> void:
	var subject := client.vehicle if client.vehicle else client.me
	if subject:
		_distance = move_toward(_distance, 13.0 if client.vehicle else 6.0, 20 * delta)
		position = subject.transform.origin + Vector3.UP * 1.5 + basis.z * _distance


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask:
		rotation.y -= motion.relative.x * RADIANS_PER_PIXEL
		rotation.x = clampf(rotation.x - motion.relative.y * RADIANS_PER_PIXEL, -1.3, 0.1)
