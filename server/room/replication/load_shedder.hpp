#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace helipad::room {

// How much of each snapshot is sent. A stride of n sends one in n.
struct SnapshotDetail {
    std::uint32_t far_stride = 1;   // of the states beyond a third of the interest radius
    std::uint32_t near_stride = 1;  // of the others, apart from the player's own body and what carries it
    std::uint32_t snapshot_stride = 1;

    [[nodiscard]] bool full() const { return far_stride == 1; }
    // A JSON snapshot cannot leave anything out, so there are fewer of them.
    [[nodiscard]] bool sends_json_snapshot(std::uint32_t number) const { return number % far_stride == 0; }
};

// Lowers snapshot detail while the room's thread is nearly full, so that ticks stay on time, and raises it again when
// there is spare time. If that overloads the thread again, it waits twice as long before the next try.
class LoadShedder {
public:
    // Call on each tick. `load` is the share of its time for which the thread has lately been busy.
    void update(double load, double tick_seconds) {
        constexpr double overloaded = 0.9;
        constexpr double underloaded = 0.8;
        constexpr double seconds_to_shed = 0.25;
        constexpr double probe_seconds = 2;
        constexpr double max_wait = 16;
        overloaded_for_ = load > overloaded ? overloaded_for_ + tick_seconds : 0;
        underloaded_for_ = load < underloaded ? underloaded_for_ + tick_seconds : 0;
        if (probing_for_) *probing_for_ += tick_seconds;
        if (probing_for_ > probe_seconds) {
            probing_for_.reset();
            wait_ = min_wait;
        }
        if (overloaded_for_ >= seconds_to_shed) {
            level_ = std::min(level_ + 1, levels.size() - 1);
            overloaded_for_ = 0;
            if (std::exchange(probing_for_, std::nullopt)) wait_ = std::min(2 * wait_, max_wait);
        } else if (underloaded_for_ >= wait_ && level_ > 0) {
            --level_;
            underloaded_for_ = 0;
            probing_for_ = 0;
        }
    }

    [[nodiscard]] SnapshotDetail detail() const { return levels.at(level_); }

private:
    static constexpr std::array levels{SnapshotDetail{1, 1, 1}, SnapshotDetail{2, 1, 1}, SnapshotDetail{4, 2, 1},
                                       SnapshotDetail{4, 2, 2}, SnapshotDetail{4, 2, 4}};

    static constexpr double min_wait = 0.75;

    std::size_t level_ = 0;
    double wait_ = min_wait;             // seconds of low load before detail is raised
    std::optional<double> probing_for_;  // seconds since it was last raised
    double overloaded_for_ = 0, underloaded_for_ = 0;
};

}  // namespace helipad::room
