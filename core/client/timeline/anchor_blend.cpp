#include "core/client/timeline/anchor_blend.hpp"

#include <algorithm>
#include <cmath>

namespace helipad::client {

void AnchorBlend::set_target(std::uint32_t id, std::uint32_t teleports) {
    target_ = id;
    if (id == 0) return;
    auto found = std::ranges::find(anchors_, id, &Anchor::id);
    if (found == anchors_.end()) {
        if (anchors_.size() == anchors_.capacity())
            anchors_.erase(std::ranges::min_element(anchors_, {}, &Anchor::weight));
        found = anchors_.insert(anchors_.end(), Anchor{.id = id});
    }
    found->teleports = teleports;
}

void AnchorBlend::snap() {
    advance(fade_seconds);
}

// A weight speeds up and then brakes, both steadily, so that the body's velocity does not jump either.
void AnchorBlend::advance(double seconds) {
    constexpr double acceleration = 4 / (fade_seconds * fade_seconds);
    const double most_change = acceleration * seconds;
    for (auto anchor = anchors_.begin(); anchor != anchors_.end();) {
        const double goal = anchor->id == target_ ? 1 : 0;
        const double left = goal - anchor->weight;
        // The highest rate from which it can stop at the goal, in steps as long as this one.
        const double rate =
            std::sqrt(2 * acceleration * std::abs(left) + most_change * most_change / 4) - most_change / 2;
        anchor->rate += std::clamp(std::copysign(rate, left) - anchor->rate, -most_change, most_change);
        anchor->weight = seconds < fade_seconds ? std::clamp(anchor->weight + anchor->rate * seconds, 0.0, 1.0) : goal;
        if (std::abs(goal - anchor->weight) < 1e-6) anchor->weight = goal;
        if (anchor->weight == goal) anchor->rate = 0;
        anchor = goal == 0 && anchor->weight == 0 ? anchors_.erase(anchor) : anchor + 1;
    }
}

Pose AnchorBlend::apply(const Pose& pose) const {
    double total = 0;
    for (const Anchor& anchor : anchors_) total += anchor.weight;
    Pose result = pose;
    for (const Anchor& anchor : anchors_) {
        const double share = anchor.weight / std::max(total, 1.0);
        result.position += (anchor.shift * pose.position - pose.position) * share;
        result.rotation =
            (share == 1 ? anchor.shift.rotation : slerp({}, anchor.shift.rotation, share)) * result.rotation;
    }
    return result;
}

}  // namespace helipad::client
