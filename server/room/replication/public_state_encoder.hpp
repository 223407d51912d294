#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/motion.hpp"
#include "server/room/replication/public_state_differ.hpp"

namespace helipad::room {

// Encodes the changes to the public state for binary clients, once for all that have the same version.
class PublicStateEncoder {
public:
    void update(PublicStatePtr now, Tick tick);
    // A serialized ServerMessage that is valid until the next call, or nothing if there is no change. Sets `known` to
    // the current state. With `patches`, a value of which little has changed is not sent whole.
    std::string_view catch_up(PublicStatePtr& known, bool patches);

private:
    struct Encoded {
        PublicStatePtr from;
        bool patches;
        std::optional<std::string> message;
    };

    PublicStatePtr current_;
    Tick tick_ = 0;
    std::vector<Encoded> encoded_;  // on this tick
};

}  // namespace helipad::room
