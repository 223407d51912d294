#pragma once

#include "server/formats/import/godot/scene/import_context.hpp"

// What a body's properties make of its entity.
namespace helipad::formats::godot {

// A RigidBody that is neither frozen nor locked in every way.
bool is_dynamic_body(const GodotNode& node);
// Whether its metadata or the world file says what it is to be.
bool has_assigned_kind(const ImportContext& context, const GodotNode& node);

// Its layers, material and conveyor, and for a dynamic body its mass, damping, velocity, gravity and locks.
void apply_body_properties(ImportContext& context, const GodotNode& body, sim::EntityDef& def);
// Warns of the properties that are set and would matter, but have no counterpart.
void report_unread_properties(ImportContext& context, const GodotNode& body);

}  // namespace helipad::formats::godot
