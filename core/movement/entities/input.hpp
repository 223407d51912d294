#pragma once

#include <cstdint>
#include <optional>

#include "core/math/vector.hpp"

// What a player asks of a character, and the answers.
namespace helipad::sim {

struct Steer {
    Vec2 direction;              // +x right, +y forward; at most 1 long
    std::optional<double> yaw;   // stands in for the camera's on foot
    double additional_axis = 0;  // from -1 to 1; only scripts use it
};

enum class RideResult : std::uint8_t { boarded, already_seated, not_a_vehicle, out_of_reach, no_free_seat };
enum class GrabResult : std::uint8_t { grabbed, hands_full, not_grabbable, out_of_reach, taken };

}  // namespace helipad::sim
