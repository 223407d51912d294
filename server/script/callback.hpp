#pragma once

#include <cstddef>
#include <cstdint>

#include "server/script/runtime/sendable.hpp"

namespace helipad::script {

enum class Callback : std::uint8_t {
    start,
    update,
    physics_update,
    receive,
    collide,
    interact,
    grab,
    use,
    ride,
    steer,
    steer_additional_axis,
    external_call_end,
    timer,
    // From here on, each may have several listeners.
    join,
    leave,
    mob_hit,
    tile,
    button,
    enter,
    exit,
    join_request,
    ride_request,
    rename_request,
    admin_message,
    move_failed,
    none,  // the script's top level
};

// As scripts spell it, such as "onUpdate".
const char* name_of(Callback callback);

inline constexpr std::size_t max_arguments = 3;

// A call that waits for the next step.
struct QueuedCall {
    sim::EntityId target;
    Callback callback;
    Sendable arguments;
    bool from_player = false;  // for onReceive
};

}  // namespace helipad::script
