#pragma once

#include <cstdint>
#include <memory>
#include <variant>

#include "server/sim/event.hpp"
#include "server/sim/input.hpp"

namespace helipad::sim {

struct Appeared {
    EntityId entity;
};

struct Vanished {
    EntityId entity;
    std::shared_ptr<const EntityDef> def;
};

// These two are a pilot's: on each change, and on boarding if it is held already.
struct Steered {
    EntityId player, vehicle;
    Steer steer;
};
struct Looked {
    EntityId player, vehicle;
    Quat camera;
};

struct GripChange {
    EntityId player, item;
    bool grabbed;
};

struct Used {
    EntityId player, item;
    bool down;
};

// A crate or a helicopter that has a script came to touch something.
struct Collided {
    EntityId body, other;  // tiles are no entity
    Vec3 point;
    Vec3 normal;             // into `body`
    Vec3 impulse;            // what it takes to stop their closing
    Vec3 relative_velocity;  // the other's, before they met
};

using Happening =
    std::variant<Appeared, Vanished, SeatChange, Steered, Looked, GripChange, Used, Collided, MobHit, TileCrossing>;

// A game's own rules, as the world calls on them. They act through Controls.
class Hooks {
public:
    virtual ~Hooks() = default;

    // It may read the world, but not change it.
    virtual void hear(const Happening& happening) = 0;
    virtual void before_step() = 0;
    // Goes into the world's.
    [[nodiscard]] virtual std::uint64_t hash() const = 0;
};

}  // namespace helipad::sim
