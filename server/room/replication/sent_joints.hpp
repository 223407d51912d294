#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "protocol/helipad.pb.h"
#include "server/room/replication/interest_index.hpp"

namespace helipad::room {

// The joints that one client has been sent.
class SentJoints {
public:
    // Adds what has changed. The client has a joint while it has the entities at its ends.
    void update(const sim::World& world, std::span<const VisibleEntity> visible, v1::Scenery& scenery);

private:
    std::map<std::uint32_t, double> lengths_;  // by the joint's id
};

}  // namespace helipad::room
