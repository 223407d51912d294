#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

#include "client_sample/library/mirror.hpp"
#include "server/sim/replica.hpp"

// From the wire's values to the simulation's. All throw BadMessage.
namespace helipad::client {

sim::Steer steer_from(const v1::Steer& steer);
Quat camera_from(const v1::Camera& camera);
sim::MovementState movement_from(const v1::OwnState& state);

// Keeps a replica stocked with what a body could touch.
class ReplicaFeed {
public:
    ReplicaFeed(const v1::Welcome& welcome, sim::PhysicsFactory make_physics);

    void update(const Mirror& mirror, Tick tick);
    sim::Replica& replica() { return replica_; }

private:
    void add(const Known& known, const Terrain& terrain);
    void update_tiles(const Mirror& mirror);

    sim::Replica replica_;
    std::map<std::uint32_t, std::shared_ptr<const v1::Description>> added_;
    std::uint64_t tile_changes_seen_ = 0;
};

}  // namespace helipad::client
