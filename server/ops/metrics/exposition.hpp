#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/hosting/server.hpp"
#include "server/ops/metrics/room_metrics.hpp"
#include "server/storage/room_persistence.hpp"

namespace helipad::ops {

inline constexpr const char* metrics_content_type = "text/plain; version=0.0.4; charset=utf-8";

// All that a scrape shows, apart from the process's own figures.
struct MetricsSnapshot {
    std::string version;
    double start_unix_seconds = 0;
    bool draining = false;
    TotalsByWorld totals;
    std::vector<hosting::RoomStatus> rooms;
    net::NetworkCounters network;
    std::optional<storage::DataFolder::SaveStats> saves;
    std::uint64_t failed_recordings = 0, deleted_recordings = 0;
    std::uint64_t dropped_log_lines = 0;
    std::uint64_t wrong_admin_tokens = 0;
    bool renewal_failing = false;
};

// Prometheus's text format.
std::string format_metrics(const MetricsSnapshot& snapshot);

}  // namespace helipad::ops
