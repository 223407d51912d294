#pragma once

#include <optional>

#include "core/client/replication/replicated_world.hpp"

namespace helipad::client {

// Places a mob that follows a path. A crowd of these would be most of a frame's work, and nothing rests on them, so
// the path is sampled 20 times a second and interpolated wherever that is right to within 2 cm.
class MobFollower {
public:
    // Nothing where the path turns sharply, jumps or ends.
    std::optional<Placement> at(const RemoteEntity& mob, double tick, double tick_rate);

private:
    void start_span(const RemoteEntity& mob, double tick, double tick_rate);

    std::optional<std::uint32_t> revision_;
    double start_ = 0;  // the tick of `from_`
    bool is_straight_ = false;
    Placement from_, to_;
};

}  // namespace helipad::client
