#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/time.hpp"
#include "server/ops/metrics/histogram.hpp"
#include "server/room/room.hpp"

namespace helipad::ops {

inline constexpr std::array tick_buckets{0.0001, 0.00025,  0.0005, 0.001, 0.0015, 0.002, 0.003,
                                         0.004,  0.006,    0.008,  0.01,  0.012,  0.014, 1.0 / 60,
                                         0.025,  1.0 / 30, 0.05,   0.1,   0.25,   1.0};
inline constexpr std::array round_trip_buckets{0.005, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0};
inline constexpr std::array loss_buckets{0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5};

// What rooms have done. All but `disabled_scripts` only grows.
struct RoomTotals {
    Histogram<tick_buckets> tick_seconds;
    Histogram<round_trip_buckets> round_trip_seconds;
    Histogram<loss_buckets> loss;
    std::uint64_t overruns = 0;
    double script_seconds = 0;
    int disabled_scripts = 0;
    std::uint64_t controller_failures = 0;
    room::RoomCounters counters;
};

using TotalsByWorld = std::map<std::string, RoomTotals, std::less<>>;  // by world

// Rooms add their figures and a scrape takes a copy, so neither waits for the other's work. The figures are kept by
// world, which bounds their number, hides rooms' codes, and lets them outlive a room.
class MetricsRegistry {
public:
    explicit MetricsRegistry(const std::vector<std::string>& worlds);

    void add(const std::string& world, const RoomTotals& increase);
    [[nodiscard]] TotalsByWorld totals() const;

private:
    mutable std::mutex mutex_;
    TotalsByWorld totals_;
};

// Measures one room, on its thread.
class RoomMetrics {
public:
    RoomMetrics(MetricsRegistry& registry, std::string world, room::Room& room);
    RoomMetrics(const RoomMetrics&) = delete;
    RoomMetrics& operator=(const RoomMetrics&) = delete;
    ~RoomMetrics();

    // It takes no lock and allocates nothing.
    void on_tick(Duration took);
    // Adds to the registry what has happened since the last call. Call it before a reload, too.
    void report(Time now);
    // A reload has started the scripts' clock again.
    void on_reload() { reported_script_seconds_ = 0; }

private:
    void sample_links();

    MetricsRegistry& registry_;
    std::string world_;
    room::Room& room_;
    RoomTotals unreported_;
    room::RoomCounters reported_;
    double reported_script_seconds_ = 0;
    int reported_disabled_scripts_ = 0;
    std::uint64_t reported_controller_failures_ = 0;
    Time next_sample_;
};

}  // namespace helipad::ops
