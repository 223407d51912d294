#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/client/replication/view_index.hpp"
#include "core/math/pose.hpp"
#include "core/movement/controllers/controller.hpp"
#include "core/movement/controllers/controller_status.hpp"

namespace helipad::client {

// The player's own body: the character on foot, or the vehicle that it pilots.
struct PredictedBody {
    std::uint32_t id = 0;
    Placement placement;  // in its carrier's frame, if it has one
    Pose in_world;
    std::optional<sim::ControllerStatus> controller;
    std::uint32_t load = 0;  // what hangs from it on a rope
    Vec3 load_offset;        // from the body, in the world's axes
};

// Predicts the player's own body from its inputs.
class Predictor {
public:
    virtual ~Predictor() = default;

    // Resets the prediction. Until the next start(), any call may read the world, and update the view from it. This and
    // correct() throw BadMessage.
    virtual void start(const wire::Welcome& welcome, const ReplicatedWorld& world, ViewIndex& view) = 0;
    // The inputs of a tick, exactly as they are or will be sent. A later call for that tick replaces them.
    virtual void set_inputs(const wire::InputFrame& frame) = 0;
    // Gives the authoritative state of the body at `tick`.
    virtual void correct(Tick tick, const wire::OwnState& state) = 0;
    // Nothing while there is no body to predict, as for a passenger.
    virtual std::optional<PredictedBody> predict(double tick) = 0;
};

// Runs the server's movement code. Without a loader, a body that has a controller is not predicted.
std::shared_ptr<Predictor> make_replica_predictor(sim::ControllerLoader loader = {});

}  // namespace helipad::client
