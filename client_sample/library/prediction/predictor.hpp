#pragma once

#include <cstdint>
#include <optional>

#include "client_sample/library/replication/replicated_world.hpp"

namespace helipad::client {

// The player's own body: the character on foot, or the helicopter that it flies.
struct PredictedBody {
    std::uint32_t id = 0;
    Placement placement;  // in its carrier's frame, if it has one
    Pose in_world;
};

// The interface to prediction, which keeps the physics out of the client. Games only call make_predictor().
class Predictor {
public:
    virtual ~Predictor() = default;

    // Resets the prediction. This and correct() throw BadMessage.
    virtual void start(const v1::Welcome& welcome) = 0;
    // The inputs of a tick, exactly as they are or will be sent. A later call for that tick replaces them.
    virtual void set_inputs(const v1::InputFrame& frame) = 0;
    // Gives the authoritative state of the body at `tick`.
    virtual void correct(Tick tick, const v1::OwnState& state, const ReplicatedWorld& world) = 0;
    // Nothing while there is no body to predict, as for a passenger.
    virtual std::optional<PredictedBody> predict(double tick) = 0;
};

}  // namespace helipad::client
