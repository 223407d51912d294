#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

#include "core/client/replication/replicated_world.hpp"
#include "core/movement/replica.hpp"

// Converts protocol messages to movement types. Each function may throw BadMessage.
namespace helipad::client {

sim::Steer steer_from(const wire::Steer& steer);
Quat camera_from(const wire::Camera& camera);
sim::MovementState movement_from(const wire::OwnState& state);

// Copies the entities and tiles that the predicted body can collide with into a replica.
class ReplicaSync {
public:
    explicit ReplicaSync(const wire::Welcome& welcome);

    void update(const ReplicatedWorld& world, Tick tick);
    sim::Replica& replica() { return replica_; }

private:
    void add(const RemoteEntity& entity, const Terrain& terrain);
    void update_tiles(const ReplicatedWorld& world);

    sim::Replica replica_;
    std::map<std::uint32_t, std::shared_ptr<const wire::Description>> added_;
    std::uint64_t tile_changes_seen_ = 0;
};

}  // namespace helipad::client
