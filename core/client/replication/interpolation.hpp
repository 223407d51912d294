#pragma once

#include <array>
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
    // For how many seconds after its last state an entity keeps moving.
    double max_extrapolation = 0.25;
};

// Places many entities at one time, in the world's frame. The world must not change while it is in use.
class Sampler {
public:
    Sampler(const ReplicatedWorld& world, SampleTime time) : world_(world), time_(time) {}

    // Nothing if the entity, or something that it depends on, has not arrived.
    std::optional<Placement> at(std::uint32_t id, int depth = 0);
    // The same for a carrier or a parent, which is likely to be asked for again.
    std::optional<Placement> frame_at(std::uint32_t id, int depth = 0);

    [[nodiscard]] double tick() const { return time_.tick; }

private:
    struct CachedFrame {
        std::uint32_t id = 0;
        std::optional<Placement> placement;
    };

    std::optional<Placement> from_history(std::uint32_t id, int depth);
    std::optional<Placement> to_world_frame(const Placement& local, int depth);

    const ReplicatedWorld& world_;
    SampleTime time_;
    std::array<CachedFrame, 8> frames_;  // by the low bits of the id
};

std::optional<Placement> placement_at(const ReplicatedWorld& world, std::uint32_t id, SampleTime time);

Pose pose_by_rule(const Motion& motion, double tick, double tick_rate);
// For an entity that has a motion. If it was at `before` a few ticks ago, a follower takes its velocities from the
// difference, which spares two of three samples of its path.
Placement placement_by_rule(const RemoteEntity& entity, double tick, double tick_rate,
                            const std::optional<Placement>& before = {}, double ticks_ago = 0);

// Converts `local`, which is relative to `frame`, to world space.
Placement compose(const Placement& frame, Placement local);
// Fields that cannot be interpolated are copied from `from`.
Placement blend(Placement from, const Placement& to, double fraction);

CoreSceneEntity make_scene_entity(const RemoteEntity& entity, const Placement& placement);
CoreScene scene_at(const ReplicatedWorld& world, SampleTime time);

}  // namespace helipad::client
