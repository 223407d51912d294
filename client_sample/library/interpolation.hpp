#pragma once

#include <cstdint>
#include <optional>

#include "client_sample/library/mirror.hpp"

// Where the server had things at a tick, by what it has reported.
namespace helipad::client {

// The longest chain of carriers that is followed.
inline constexpr int tallest_stack = 16;

struct Moment {
    double tick = 0;
    // Ticks between snapshots. With 0 each state holds until the next, and nothing is interpolated.
    double interval = 0;
};

// In the world's frame. Nothing if the entity, or something that it depends on, has not arrived.
std::optional<Placement> placement_at(const Mirror& mirror, std::uint32_t id, Moment moment, int depth = 0);

// `local`, which is in the frame of `frame`, in the world's.
Placement compose(const Placement& frame, Placement local);
// Takes what cannot be blended from `from`.
Placement blend(Placement from, const Placement& to, double fraction);

SceneEntity scene_entity(const Known& known, const Placement& placement);
Scene scene_at(const Mirror& mirror, Moment moment);

}  // namespace helipad::client
