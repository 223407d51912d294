#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <variant>

#include "core/movement/entities/input.hpp"
#include "server/sim/rules/event.hpp"

namespace helipad::sim {

struct EntityAdded {
    EntityId entity;
};

struct EntityRemoved {
    EntityId entity;
    std::shared_ptr<const EntityDef> def;
};

// A pilot's steer and camera are reported on each change, and on boarding if they are already held.
struct PilotSteer {
    EntityId player, vehicle;
    Steer steer;
};
struct PilotLook {
    EntityId player, vehicle;
    Quat camera;
};

struct ButtonChange {
    EntityId player;
    std::size_t button;  // among the world's
    bool down;
};

struct GrabChange {
    EntityId player, item;
    bool grabbed;
};

struct ItemUse {
    EntityId player, item;
    bool down;
};

// A crate or a helicopter that has a script came to touch something.
struct CollisionEvent {
    EntityId body, other;  // none for tiles
    Vec3 point;
    Vec3 normal;             // into `body`
    Vec3 impulse;            // what it takes to stop their closing
    Vec3 relative_velocity;  // the other's, before they met
};

struct TriggerCrossing {
    EntityId entity, trigger;
    bool entered;
};

using HookEvent = std::variant<EntityAdded, EntityRemoved, SeatChange, PilotSteer, PilotLook, ButtonChange, GrabChange,
                               ItemUse, CollisionEvent, MobHit, TileCrossing, TriggerCrossing>;

// The callbacks through which the world runs a game's scripts. The scripts act through WorldApi.
class Hooks {
public:
    virtual ~Hooks() = default;

    // It may read the world, but not change it.
    virtual void on_event(const HookEvent& event) = 0;
    virtual void before_step() = 0;
    // It is mixed into the world's hash.
    [[nodiscard]] virtual std::uint64_t hash() const = 0;
};

}  // namespace helipad::sim
