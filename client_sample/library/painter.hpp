#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "client_sample/library/interpolation.hpp"
#include "client_sample/library/predictor.hpp"

namespace helipad::client {

// A jump in a pose, being spread over the next few frames.
class Smoothing {
public:
    // Keeps what was drawn at `before` where it was, now that it lies at `after`. A long way is taken at once.
    void absorb(const Pose& before, const Pose& after);
    void fade(double seconds);
    [[nodiscard]] Pose apply(const Pose& pose) const { return {pose.position + offset_, turn_ * pose.rotation}; }

private:
    Vec3 offset_;
    Quat turn_;
};

// Makes one picture of two times: the player's body and what moves by a rule are drawn ahead, and the rest behind.
class Painter {
public:
    struct Frame {
        Moment behind;
        double ahead = 0;
        std::optional<PredictedBody> own;
    };
    Scene paint(const Mirror& mirror, const Frame& frame);

    void correct(const PredictedBody& before, const PredictedBody& after);
    void advance(double seconds);

private:
    // A streamed entity is from behind, but may have to be drawn on an anchor that is ahead.
    struct Rider {
        std::uint32_t anchor = 0;
        double seconds_aloft = 0;
        Smoothing smoothing;
    };

    std::optional<Placement> draw(const Mirror& mirror, const Frame& frame, std::uint32_t id, int depth);
    std::optional<Placement> draw_own(const Mirror& mirror, const Frame& frame, const PredictedBody& own, int depth);
    std::optional<Placement> draw_streamed(const Mirror& mirror, const Frame& frame, std::uint32_t id, int depth);

    Smoothing own_smoothing_;
    std::unordered_map<std::uint32_t, Rider> riders_;
    std::unordered_map<std::uint32_t, std::optional<Placement>> drawn_;  // in this frame
};

}  // namespace helipad::client
