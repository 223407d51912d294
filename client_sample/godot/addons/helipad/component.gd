extends Node
## What the nodes that work with a [HelipadClient] share.

## If it is not set, the node takes the client that is nearest to it in the tree.
@export var client: HelipadClient

var _is_attached := false


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		# The client may be added just after this node.
		_start.call_deferred()
	elif what == NOTIFICATION_EXIT_TREE and _is_attached:
		_is_attached = false
		for connection: Dictionary in get_incoming_connections():
			if connection.signal.get_object() == client and not connection.flags & CONNECT_PERSIST:
				connection.signal.disconnect(connection.callable)


## Called whenever the node has entered the tree and knows [member client]. Leaving the tree undoes its connections.
func _attach() -> void:
	pass


func _start() -> void:
	if _is_attached or not is_inside_tree():
		return
	if not is_instance_valid(client):
		client = null
	var ancestor := get_parent()
	while not client and ancestor:
		for candidate: HelipadClient in get_tree().get_nodes_in_group(HelipadClient.GROUP):
			if not client and (ancestor == candidate or ancestor.is_ancestor_of(candidate)):
				client = candidate
		ancestor = ancestor.get_parent()
	if client:
		_is_attached = true
		_attach()
	else:
		push_error("Helipad: %s needs a HelipadClient in the tree" % get_path())


## Stops Godot's physics, and the node's own movement code, from moving what the server moves.
static func take_over(node: Node) -> void:
	if node is RigidBody2D or node is RigidBody3D:
		node.set(&"freeze_mode", RigidBody3D.FREEZE_MODE_KINEMATIC)
		node.set(&"freeze", true)
	elif node is AnimatableBody2D or node is AnimatableBody3D:
		node.set(&"sync_to_physics", false)
	if node is PhysicsBody2D or node is PhysicsBody3D:
		node.set_physics_process(false)
