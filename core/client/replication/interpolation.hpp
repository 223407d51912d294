#pragma once

#include <cstdint>
#include <optional>

#include "core/client/replication/replicated_world.hpp"

// Computes where entities were at a tick, from the states that the server has sent.
namespace helipad::client {

// The longest chain of carriers that is followed.
inline constexpr int max_carrier_depth = 16;

struct SampleTime {
    double tick = 0;
    // Ticks between snapshots. With 0 each state holds until the next, and nothing is interpolated.
    double interval = 0;
};

// In the world's frame. Nothing if the entity, or something that it depends on, has not arrived.
std::optional<Placement> placement_at(const ReplicatedWorld& world, std::uint32_t id, SampleTime time, int depth = 0);

// Converts `local`, which is relative to `frame`, to world space.
Placement compose(const Placement& frame, Placement local);
// Fields that cannot be interpolated are copied from `from`.
Placement blend(Placement from, const Placement& to, double fraction);

CoreSceneEntity make_scene_entity(const RemoteEntity& entity, const Placement& placement);
CoreScene scene_at(const ReplicatedWorld& world, SampleTime time);

}  // namespace helipad::client
