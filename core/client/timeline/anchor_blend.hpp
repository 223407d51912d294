#pragma once

#include <cstdint>
#include <span>

#include <boost/container/static_vector.hpp>

#include "core/math/pose.hpp"

namespace helipad::client {

// Moves a body with the deck that it is on or above, its anchor, from the body's time to the deck's. When the anchor
// changes, the old one fades out as the new one fades in.
class AnchorBlend {
public:
    static constexpr double fade_seconds = 0.4;

    struct Anchor {
        std::uint32_t id = 0;
        std::uint32_t teleports = 0;  // the deck's, when it was last chosen
        Pose shift;                   // takes the deck from where it is at the body's time to where it is drawn
        double weight = 0;
        double rate = 0;  // of the weight, each second
    };

    // With 0, the body goes back to its own time.
    void set_target(std::uint32_t id, std::uint32_t teleports);
    // Ends any fade at once.
    void snap();
    void advance(double seconds);

    [[nodiscard]] std::uint32_t target() const { return target_; }
    // Bring their shifts up to date before apply().
    [[nodiscard]] std::span<Anchor> anchors() { return {anchors_.data(), anchors_.size()}; }
    [[nodiscard]] Pose apply(const Pose& pose) const;

private:
    std::uint32_t target_ = 0;
    boost::container::static_vector<Anchor, 3> anchors_;
};

}  // namespace helipad::client
