#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace helipad::room {

// How much of each snapshot is sent. A stride of n sends one in n.
struct Detail {
    std::uint32_t far_stride = 1;   // of the states beyond a third of the interest radius
    std::uint32_t near_stride = 1;  // of the others, apart from the player's own body and what carries it
    std::uint32_t snapshot_stride = 1;

    [[nodiscard]] bool full() const { return far_stride == 1; }
    // A JSON snapshot cannot leave anything out, so there are fewer of them.
    [[nodiscard]] bool sends_whole(std::uint32_t number) const { return number % far_stride == 0; }
};

// Gives up detail while the room's thread is nearly full, so that the ticks stay on time, and takes it back when
// there is room. If that proves too much, it waits twice as long before the next try.
class Shedder {
public:
    // Call on each tick. `load` is the share of its time for which the thread has lately been busy.
    void feel(double load, double tick_seconds) {
        constexpr double overloaded = 0.9;
        constexpr double relaxed = 0.8;
        constexpr double seconds_to_shed = 0.25;
        constexpr double seconds_on_trial = 2;
        constexpr double longest_wait = 16;
        strained_for_ = load > overloaded ? strained_for_ + tick_seconds : 0;
        relaxed_for_ = load < relaxed ? relaxed_for_ + tick_seconds : 0;
        if (on_trial_for_) *on_trial_for_ += tick_seconds;
        if (on_trial_for_ > seconds_on_trial) {
            on_trial_for_.reset();
            wait_ = shortest_wait;
        }
        if (strained_for_ >= seconds_to_shed) {
            level_ = std::min(level_ + 1, levels.size() - 1);
            strained_for_ = 0;
            if (std::exchange(on_trial_for_, std::nullopt)) wait_ = std::min(2 * wait_, longest_wait);
        } else if (relaxed_for_ >= wait_ && level_ > 0) {
            --level_;
            relaxed_for_ = 0;
            on_trial_for_ = 0;
        }
    }

    [[nodiscard]] Detail detail() const { return levels.at(level_); }

private:
    static constexpr std::array levels{Detail{1, 1, 1}, Detail{2, 1, 1}, Detail{4, 2, 1}, Detail{4, 2, 2},
                                       Detail{4, 2, 4}};

    static constexpr double shortest_wait = 0.75;

    std::size_t level_ = 0;
    double wait_ = shortest_wait;         // seconds with room to spare before a step is taken back
    std::optional<double> on_trial_for_;  // since the last was
    double strained_for_ = 0, relaxed_for_ = 0;
};

}  // namespace helipad::room
