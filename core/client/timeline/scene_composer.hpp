#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/client/prediction/predictor.hpp"
#include "core/client/replication/interpolation.hpp"
#include "core/client/replication/view_index.hpp"
#include "core/client/timeline/anchor_blend.hpp"
#include "core/client/timeline/deck_finder.hpp"
#include "core/client/timeline/mob_follower.hpp"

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
// interpolated in the past. A body on or above a deck of the other time is moved with that deck.
class SceneComposer {
public:
    struct RenderFrame {
        SampleTime interpolation_time;
        double predicted_tick = 0;
        std::optional<PredictedBody> own;
    };
    // The result is valid until the next call.
    const CoreScene& compose_scene(const ReplicatedWorld& world, const ViewIndex& view, const RenderFrame& frame);

    void smooth_correction(const PredictedBody& before, const PredictedBody& after);
    void advance(double seconds);

private:
    // What is kept from frame to frame for an entity that is not fixed.
    struct MovingEntity {
        std::uint32_t id = 0;
        const ViewIndex::Entry* entry = nullptr;
        std::optional<std::size_t> scene_position;
        bool is_own = false;
        bool is_placed = false;  // in this frame
        bool jumps = false;      // it has just appeared or been teleported, so it needs no fade
        std::optional<Placement> drawn;
        // A streamed or predicted body at its own time, before its anchors move it.
        std::optional<Placement> sampled;
        AnchorBlend anchors;
        MobFollower follower;
    };

    struct FrameContext {
        const ReplicatedWorld& world;
        const ViewIndex& view;
        const RenderFrame& frame;
        Sampler past;
        Sampler present;  // extrapolates to the predicted tick

        Sampler& sampler_for(const MovingEntity& body) { return body.is_own ? present : past; }
    };

    void follow_view(const ViewIndex& view);
    MovingEntity* find(std::uint32_t id);
    static void sample_body(FrameContext& context, MovingEntity& body);
    void choose_decks(FrameContext& context, bool for_own);
    static void set_anchor(FrameContext& context, MovingEntity& body, std::uint32_t deck);

    std::optional<Placement> place(FrameContext& context, std::uint32_t id, int depth);
    void place(FrameContext& context, MovingEntity& moving, int depth);
    Placement place_by_rule(const FrameContext& context, MovingEntity& moving) const;
    Placement place_own(FrameContext& context, MovingEntity& body, int depth);
    std::optional<Placement> place_in_own_vehicle(FrameContext& context, const MovingEntity& body, int depth);
    void update_shifts(FrameContext& context, MovingEntity& body, int depth);
    void shift_load(FrameContext& context, MovingEntity& body, int depth);
    void rebuild_scene(FrameContext& context);

    // What hangs from the player's vehicle is drawn where it is predicted, so that its rope keeps its length.
    struct LoadShift {
        std::uint32_t id = 0;
        bool hangs = false;
        double weight = 0;  // it fades in and out
        Vec3 shift;         // from where it would be drawn otherwise
    };

    CoreScene scene_;
    std::uint64_t view_revision_ = 0;
    std::vector<MovingEntity> moving_, earlier_moving_;  // in order of id
    CorrectionSmoother own_smoother_;
    LoadShift load_;
    DeckFinder deck_finder_;
    double seconds_since_choice_ = 0;
};

}  // namespace helipad::client
