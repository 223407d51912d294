#pragma once

#include <optional>
#include <string>

#include "protocol/helipad.pb.h"
#include "server/sim/entity.hpp"

namespace helipad::room {

// Hears of each call that changes a Game, in order. The same calls on the same start give the same game.
class Witness {
public:
    virtual ~Witness() = default;

    virtual void joined(const std::string& name, const std::string& data) = 0;
    virtual void left(sim::EntityId character) = 0;
    virtual void applied(sim::EntityId character, const v1::ClientMessage& message) = 0;
    virtual void placed(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation) = 0;
    virtual void spawned(const std::string& recipe) = 0;
    virtual void removed(sim::EntityId entity) = 0;
    // These two come when it has happened.
    virtual void reloaded() = 0;
    virtual void stepped() = 0;
};

}  // namespace helipad::room
