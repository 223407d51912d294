#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "core/client/prediction/predictor.hpp"
#include "core/client/replication/interpolation.hpp"

namespace helipad::client {

// Hides a sudden change of pose by spreading it over the next few frames.
class CorrectionSmoother {
public:
    // The pose has jumped from `before` to `after`. A large jump is not smoothed.
    void add_correction(const Pose& before, const Pose& after);
    void decay(double seconds);
    [[nodiscard]] Pose apply(const Pose& pose) const {
        return {pose.position + offset_, rotation_offset_ * pose.rotation};
    }

private:
    Vec3 offset_;
    Quat rotation_offset_;
};

// Builds one scene from two times: the player's body and kinematic entities are at the predicted tick, and the rest is
// interpolated in the past.
class SceneComposer {
public:
    struct RenderFrame {
        SampleTime interpolation_time;
        double predicted_tick = 0;
        std::optional<PredictedBody> own;
    };
    CoreScene compose_scene(const ReplicatedWorld& world, const RenderFrame& frame);

    void smooth_correction(const PredictedBody& before, const PredictedBody& after);
    void advance(double seconds);

private:
    // A streamed entity is interpolated in the past, but the carrier that it is drawn on may be predicted.
    struct RiderAnchor {
        std::uint32_t anchor = 0;
        double seconds_airborne = 0;
        CorrectionSmoother smoother;
    };

    std::optional<Placement> place(const ReplicatedWorld& world, const RenderFrame& frame, std::uint32_t id, int depth);
    std::optional<Placement> place_own(const ReplicatedWorld& world, const RenderFrame& frame, const PredictedBody& own,
                                       int depth);
    std::optional<Placement> place_streamed(const ReplicatedWorld& world, const RenderFrame& frame, std::uint32_t id,
                                            int depth);

    CorrectionSmoother own_smoother_;
    std::unordered_map<std::uint32_t, RiderAnchor> riders_;
    std::unordered_map<std::uint32_t, std::optional<Placement>> placed_;  // in this frame
};

}  // namespace helipad::client
