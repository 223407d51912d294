#pragma once

#include <optional>
#include <string>

#include "core/movement/entities/entity.hpp"
#include "protocol/helipad.pb.h"
#include "server/script/server_messages.hpp"

namespace helipad::room {

// Is notified of each call that changes a Game, in order. The same calls from the same start give the same game.
class GameObserver {
public:
    virtual ~GameObserver() = default;

    virtual void on_join(const std::string& name, const std::string& data, const std::string& claims) = 0;
    virtual void on_external(const script::ExternalEvent& event) = 0;
    virtual void on_leave(sim::EntityId character) = 0;
    virtual void on_message(sim::EntityId character, const v1::ClientMessage& message) = 0;
    virtual void on_place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation) = 0;
    virtual void on_spawn(const std::string& recipe) = 0;
    virtual void on_remove(sim::EntityId entity) = 0;
    // These two are called afterwards.
    virtual void on_reload() = 0;
    virtual void on_step() = 0;
};

}  // namespace helipad::room
