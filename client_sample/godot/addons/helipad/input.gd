@icon("icons/input.svg")
class_name HelipadInput
extends "component.gd"
## Turns the project's input actions into the player's inputs.
##
## An action that is not set is guessed from the usual names, such as [code]move_left[/code], [code]left[/code] and
## [code]ui_left[/code]. A controller's button takes the action of the same name. In 3D the player walks relative to
## the current camera. While this node is paused or not [member enabled], the player stands still.

const FlightAssist := preload("flight_assist.gd")

const _USUAL_NAMES: Dictionary[StringName, Array] = {
	&"move_left": ["move_left", "left", "walk_left", "ui_left"],
	&"move_right": ["move_right", "right", "walk_right", "ui_right"],
	&"move_forward": ["move_forward", "move_forwards", "move_up", "forward", "up", "walk_up", "ui_up"],
	&"move_back": ["move_back", "move_backward", "move_backwards", "move_down", "back", "backward", "down", "ui_down"],
	&"jump": ["jump", "move_jump", "ui_accept"],
	&"descend": ["descend", "crouch", "ui_page_down"],
	&"ride": ["ride", "board"],
	&"interact": ["interact"],
	&"grab": ["grab", "pick_up"],
	&"use": ["use"],
}

## Turn it off while a menu or a text field has the keyboard.
@export var enabled := true
## If it is not set, it is the viewport's current camera.
@export var camera: Camera3D
@export_group("Actions")
@export var move_left: StringName
@export var move_right: StringName
## Also climbs a ladder, and flies upwards in a side view.
@export var move_forward: StringName
@export var move_back: StringName
## Also climbs in a helicopter.
@export var jump: StringName
## Descends in a helicopter.
@export var descend: StringName
## Boards the nearest vehicle, or leaves it.
@export var ride: StringName
@export var interact: StringName
## Picks up the nearest item, or drops it.
@export var grab: StringName
@export var use: StringName
## The action for each of the controller's buttons whose name is not that of an action.
@export var buttons: Dictionary[String, StringName] = {}

var _is_using := false
var _was_down: Dictionary[StringName, bool] = {}


func _init() -> void:
	process_priority = HelipadClient.PROCESS_PRIORITY - 1


func _process(_delta: float) -> void:
	_send(enabled)


func _notification(what: int) -> void:
	if what in [NOTIFICATION_PAUSED, NOTIFICATION_DISABLED, NOTIFICATION_EXIT_TREE]:
		_send(false)


func _attach() -> void:
	for property: StringName in _USUAL_NAMES:
		var names := _USUAL_NAMES[property].filter(InputMap.has_action)
		if get(property) and not InputMap.has_action(get(property)):
			push_error("Helipad: the project has no input action \"%s\"" % get(property))
		elif not get(property) and names:
			set(property, names[0])


func _send(listens: bool) -> void:
	var welcome := client.welcome if is_instance_valid(client) and client.state != HelipadClient.State.ENDED else {}
	if not welcome:
		return
	var view := camera if is_instance_valid(camera) else get_viewport().get_camera_3d()
	if view and not view.is_inside_tree():
		view = null
	if welcome.entity == 0:
		if view:
			client.look(view.global_basis.get_rotation_quaternion(), view.global_position)
		return
	_move(listens, view, welcome.character.has("plane"))
	var controller_buttons: Array = welcome.get("buttons", [])
	for button: String in controller_buttons:
		client.hold(button, listens and _is_down(buttons.get(button, jump if button == "jump" else StringName(button))))
	if _is_using != (listens and _is_down(use)):
		_is_using = not _is_using
		client.use(_is_using)
	for action: StringName in [jump, ride, interact, grab]:
		var is_down := action and _is_down(action)
		if is_down and listens and not _was_down.get(action):
			_press(action, not controller_buttons.is_empty())
		_was_down[action] = is_down


func _move(listens: bool, view: Camera3D, is_side_view: bool) -> void:
	var move := Vector2(_axis(move_left, move_right), _axis(move_back, move_forward)) if listens else Vector2.ZERO
	move = move.limit_length()
	var axes := view.global_basis if view else Basis.IDENTITY
	# From straight above, a camera's heading is the top of its picture.
	var yaw := atan2(-axes.x.z, axes.x.x) if view else client.plane.yaw
	var vehicle := client.vehicle
	var rise := _axis(descend, jump) if vehicle and listens else 0.0
	if vehicle and vehicle.kind == "helicopter" and client.me.seat == 0 and not vehicle.description.has("controller"):
		FlightAssist.fly(client, vehicle, move, move.y if is_side_view else rise, yaw)
		return
	if view:
		client.look(axes.get_rotation_quaternion())
	client.steer(move, NAN if vehicle or is_side_view or move == Vector2.ZERO else yaw, rise)


func _press(action: StringName, has_controller: bool) -> void:
	if action == jump and not client.vehicle and not has_controller:
		client.jump()
	elif action == ride and client.vehicle:
		client.dismount()
	elif action == ride:
		client.ride()
	elif action == interact:
		client.interact()
	elif action == grab and client.entities.values().any(_is_held):
		client.release()
	elif action == grab:
		client.grab()


func _is_held(entity: HelipadEntity) -> bool:
	return entity.description.get("grabbable", false) and entity.carrier == client.welcome.entity


static func _axis(negative: StringName, positive: StringName) -> float:
	return _strength(positive) - _strength(negative)


static func _strength(action: StringName) -> float:
	return Input.get_action_strength(action) if InputMap.has_action(action) else 0.0


# A tap may be over before the frame.
static func _is_down(action: StringName) -> bool:
	return InputMap.has_action(action) and (Input.is_action_pressed(action) or Input.is_action_just_pressed(action))
