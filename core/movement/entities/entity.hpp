#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/movement/controllers/controller_status.hpp"
#include "core/movement/entities/entity_def.hpp"

namespace helipad::sim {

// Never reused, so a late command cannot hit a newer entity.
enum class EntityId : std::uint32_t { none = 0 };

// The numbers are those on the wire.
enum class Stance : std::uint8_t { none = 0, grounded = 1, airborne = 2, climbing = 3, seated = 4 };

// What the rest of the server may know of an entity.
struct Entity {
    EntityId id = EntityId::none;
    std::shared_ptr<const EntityDef> def;
    EntityId parent = EntityId::none;
    EntityId attached_to = EntityId::none;  // in place of `parent`, for a part that has been detached to move by itself
    std::vector<EntityId> parts;            // with the detached ones

    Pose pose;  // in the world, for a part too; a character's position is its feet
    Vec3 velocity;
    Vec3 spin;
    Bounds bounds;  // of the shape and its parts

    // Solids, platforms and mobs have one, unless they are parts. It gives their position, and their rotation too
    // unless they face their movement.
    std::optional<Motion> motion;
    std::optional<double> progress;
    bool script_driven = false;  // a script turns it, or without a motion moves it too
    std::uint32_t revision = 0;  // grows when `def`, `motion`, `script_driven` or a fixed part's `local_pose` changes

    EntityId carrier = EntityId::none;  // the moving deck or the vehicle that it rides, or its holder; never a part
    Vec3 own_velocity;                  // relative to the carrier, in the world's axes; `velocity` without one
    std::optional<std::uint32_t> seat;
    Stance stance = Stance::none;                  // a character's
    std::shared_ptr<ControllerStatus> controller;  // if its definition has one

    std::uint32_t teleports = 0;  // how many times it has been teleported
    Tick teleported_at = -1;      // the first tick that shows the last of those

    bool disabled = false;  // a part that a script has switched off: nothing touches it, and no client sees it
    Pose local_pose;        // a part's, relative to its parent
};

// What it is a part of, detached or not. None if it is no part.
inline EntityId whole_of(const Entity& entity) {
    return entity.parent != EntityId::none ? entity.parent : entity.attached_to;
}

// A character's height, which its controller may have changed.
inline double height_of(const Entity& character) {
    return character.controller ? character.controller->height : character.def->shape.height;
}

// Empty without a controller.
inline NamedControllerState named_controller_state(const Entity& entity) {
    return entity.controller ? name_state(entity.def->controller->declaration, entity.controller->state)
                             : NamedControllerState{};
}

inline void restore_controller_state(Entity& entity, const NamedControllerState& named) {
    if (entity.controller) entity.controller->state = state_from_names(entity.def->controller->declaration, named);
}

// Whether clients get its pose in snapshots, and so draw it in the past. They compute any other pose themselves.
inline bool is_streamed(const Entity& entity) {
    return entity.parent == EntityId::none && (!entity.motion || entity.script_driven || entity.def->face_movement);
}

}  // namespace helipad::sim
