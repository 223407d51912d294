extends RefCounted
## Flies the built-in helicopter from two sticks. Left alone it would sink as it tilts and coast almost for ever, so
## without input this holds its height and brakes.

# Radians.
const MAX_LEAN := 0.35
const MAX_BRAKING_LEAN := 0.12
const LEAN_PER_SPEED := 0.04
const CLIMB_DAMPING := 1.2
## With a slower rotor than this, full braking would make it swing.
const FAST_ROTOR := 4.0
## At zero it would weigh nothing, and float off its deck.
const LANDED_COLLECTIVE := -0.5


## [param move] leans it to the right and forward, and [param rise] is from -1 to 1. On a wall it ignores [param yaw].
static func fly(client: HelipadClient, craft: HelipadEntity, move: Vector2, rise: float, yaw: float) -> void:
	var rotor: Dictionary = craft.description.dynamics.helicopter
	var is_side_view: bool = client.welcome.character.has("plane")
	var heading := Basis(Vector3.UP, client.plane.yaw if is_side_view else yaw)
	var strength := minf(rotor.power_filter_factor / FAST_ROTOR, 1) if craft.carrier == 0 else 0.0
	var drift := heading.inverse() * craft.velocity * strength
	var pitch := 0.0 if is_side_view else -_lean(move.y, -drift.z)
	var attitude := heading * Basis.from_euler(Vector3(pitch, 0, -_lean(move.x, drift.x)))
	if is_side_view:
		attitude *= heading.inverse() * Basis(Vector3.UP, snappedf(craft.transform.basis.get_euler().y, 0.01))
	client.look(attitude.get_rotation_quaternion())

	var lost_lift: float = -client.welcome.gravity * (1 / maxf(craft.transform.basis.y.y, 0.5) - 1)
	var trim := lost_lift - (drift.y * CLIMB_DAMPING if rise == 0 else 0.0)
	var collective: float = rise + (trim / rotor.power if rotor.power > 0 else 0.0)
	if rise == 0 and craft.carrier != 0:
		collective = LANDED_COLLECTIVE
	client.steer(Vector2(0, snappedf(clampf(collective, -1, 1), 0.01)))


# In steps, so that what barely changes is not sent.
static func _lean(input: float, speed: float) -> float:
	var braking := clampf(-speed * LEAN_PER_SPEED, -MAX_BRAKING_LEAN, MAX_BRAKING_LEAN)
	return snappedf(input * MAX_LEAN if input != 0 else braking, 0.01)
