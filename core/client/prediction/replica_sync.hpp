#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/client/prediction/controller_cache.hpp"
#include "core/client/replication/interpolation.hpp"
#include "core/client/replication/view_index.hpp"
#include "core/movement/replica.hpp"

// Converts protocol messages to movement types. Each function may throw BadMessage.
namespace helipad::client {

sim::Steer steer_from(const wire::Steer& steer);
sim::MovementState movement_from(const wire::OwnState& state);

// Copies the tiles, and the entities that the predicted body can get to, into a replica. A replay then costs what is
// near, however much is in view.
class ReplicaSync {
public:
    ReplicaSync(const wire::Welcome& welcome, const ReplicatedWorld& world, ViewIndex& view,
                sim::ControllerLoader loader);

    // Gives the replica, as they were at `tick`, what `state` names and all that can be in the region by `until`.
    void update(Tick tick, const sim::MovementState& state, const Bounds& region, Tick until);
    sim::Replica& replica() { return replica_; }

private:
    void choose_entities(Sampler& sampler, const Bounds& region, Tick until);
    void choose(std::uint32_t id);
    void add(const RemoteEntity& entity);
    void update_tiles();

    const ReplicatedWorld& world_;
    ViewIndex& view_;
    std::vector<std::uint8_t> chosen_;  // for each root in the view, whether the replica needs it and its parts
    ControllerCache controllers_;
    sim::Replica replica_;
    std::map<std::uint32_t, std::shared_ptr<const wire::Description>> added_;
    std::uint64_t tile_changes_seen_ = 0;
};

}  // namespace helipad::client
