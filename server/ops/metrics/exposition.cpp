#include "server/ops/metrics/exposition.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <limits>
#include <map>
#include <span>
#include <utility>

#include <absl/strings/ascii.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include "protocol/helipad.pb.h"

namespace helipad::ops {
namespace {

using Labels = std::vector<prometheus::ClientMetric::Label>;
using prometheus::MetricType;

// Gathers samples into families, in the order of their first mention.
class MetricsWriter {
public:
    template <typename Number>
    void counter(const char* name, const char* help, Number value, Labels labels = {}) {
        add(name, help, MetricType::Counter, std::move(labels)).counter.value = static_cast<double>(value);
    }

    template <typename Number>
    void gauge(const char* name, const char* help, Number value, Labels labels = {}) {
        add(name, help, MetricType::Gauge, std::move(labels)).gauge.value = static_cast<double>(value);
    }

    template <const auto& Edges>
    void histogram(const char* name, const char* help, const Histogram<Edges>& values, Labels labels) {
        auto& sample = add(name, help, MetricType::Histogram, std::move(labels)).histogram;
        sample.sample_sum = values.sum;
        for (std::size_t bucket = 0; bucket < values.counts.size(); ++bucket) {
            sample.sample_count += values.counts[bucket];
            const double edge = bucket < Edges.size() ? Edges[bucket] : std::numeric_limits<double>::infinity();
            sample.bucket.push_back({.cumulative_count = sample.sample_count, .upper_bound = edge});
        }
    }

    [[nodiscard]] std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

private:
    prometheus::ClientMetric& add(const char* name, const char* help, MetricType type, Labels labels) {
        auto family = std::ranges::find(families_, name, &prometheus::MetricFamily::name);
        if (family == families_.end()) family = families_.insert(family, {.name = name, .help = help, .type = type});
        return family->metric.emplace_back(prometheus::ClientMetric{.label = std::move(labels)});
    }

    std::vector<prometheus::MetricFamily> families_;
};

// Each value that the schema gives one of its enums, except for the 0 that means unspecified.
template <typename Reason>
std::vector<Reason> all_reasons() {
    const google::protobuf::EnumDescriptor& values = *google::protobuf::GetEnumDescriptor<Reason>();
    std::vector<Reason> reasons;
    for (int index = 0; index < values.value_count(); ++index)
        if (const int number = values.value(index)->number(); number != 0)
            reasons.push_back(static_cast<Reason>(number));
    return reasons;
}

// These never answer a join. Any other reason, a new one too, is reported.
constexpr std::array reasons_after_join{v1::Goodbye::LEFT,      v1::Goodbye::REPLACED, v1::Goodbye::TOO_MANY_REFUSALS,
                                        v1::Goodbye::TIMED_OUT, v1::Goodbye::TOO_SLOW, v1::Goodbye::REMOVED};

void add_refusals(MetricsWriter& writer, const std::string& world, std::span<const std::uint64_t> by_reason) {
    for (const v1::Refusal::Reason reason : all_reasons<v1::Refusal::Reason>()) {
        writer.counter("helipad_refusals_total", "Clients' messages that had no effect.",
                       by_reason[static_cast<std::size_t>(reason)],
                       {{"world", world}, {"reason", absl::AsciiStrToLower(v1::Refusal::Reason_Name(reason))}});
    }
}

void add_room_totals(MetricsWriter& writer, const std::string& world, const RoomTotals& totals) {
    const Labels labels{{"world", world}};
    const room::RoomCounters& counters = totals.counters;
    writer.histogram("helipad_tick_seconds", "The time that a tick took.", totals.tick_seconds, labels);
    writer.counter("helipad_tick_overruns_total", "Ticks that took longer than their period.", totals.overruns, labels);
    writer.counter("helipad_script_seconds_total", "The time spent in scripts.", totals.script_seconds, labels);
    writer.gauge("helipad_disabled_scripts", "Scripts and controllers that a budget has stopped.",
                 totals.disabled_scripts, labels);
    writer.counter("helipad_controller_failures_total", "Steps of controllers that threw or overran a budget.",
                   totals.controller_failures, labels);
    writer.histogram("helipad_round_trip_seconds", "Each binary client's round trip, sampled once a second.",
                     totals.round_trip_seconds, labels);
    writer.histogram("helipad_packet_loss_ratio", "The share of its packets that were lost, sampled likewise.",
                     totals.loss, labels);
    writer.counter("helipad_snapshots_total", "Snapshots sent.", counters.snapshots, labels);
    writer.counter("helipad_shed_snapshots_total", "Snapshots thinned or left out, so that a room keeps its ticks.",
                   counters.shed_snapshots, labels);
    add_refusals(writer, world, counters.refusals);
    const auto fault = [&](const char* kind, std::uint64_t count) {
        writer.counter("helipad_client_faults_total", "What went wrong with clients that had joined.", count,
                       {{"world", world}, {"kind", kind}});
    };
    fault("malformed_packets", counters.malformed_packets);
    fault("stale_packets", counters.stale_packets);
    fault("false_acks", counters.false_acks);
    fault("early_frames", counters.early_frames);
    fault("late_frames", counters.late_frames);
    fault("failed_resumes", counters.failed_resumes);
    fault("slow_clients", counters.slow_clients);
    fault("lost_notices", counters.lost_notices);
}

void add_rooms(MetricsWriter& writer, const MetricsSnapshot& snapshot) {
    struct RoomCounts {
        int rooms = 0;
        int ticking = 0;
        int players = 0;
        int spectators = 0;
    };
    std::map<std::string, RoomCounts> by_world;
    for (const auto& [world, totals] : snapshot.totals) by_world.try_emplace(world);
    for (const hosting::RoomStatus& room : snapshot.rooms) {
        RoomCounts& counts = by_world[room.spec.world];
        ++counts.rooms;
        counts.ticking += room.ticking ? 1 : 0;
        counts.players += room.players;
        counts.spectators += room.spectators;
    }
    for (const auto& [world, counts] : by_world) {
        const Labels labels{{"world", world}};
        writer.gauge("helipad_rooms", "Rooms that are open.", counts.rooms, labels);
        writer.gauge("helipad_ticking_rooms", "Rooms that are ticking.", counts.ticking, labels);
        writer.gauge("helipad_players", "Players in rooms.", counts.players, labels);
        writer.gauge("helipad_spectators", "Spectators in rooms.", counts.spectators, labels);
    }
}

void add_network(MetricsWriter& writer, const net::NetworkCounters& network) {
    writer.counter("helipad_late_ticks_total", "Ticks that ended after the next was due.", network.late_ticks);
    writer.counter("helipad_skipped_ticks_total", "Ticks given up after a pause or under overload.",
                   network.skipped_ticks);
    writer.counter("helipad_received_bytes_total", "Bytes of datagrams and WebSocket messages received.",
                   network.bytes_received);
    writer.counter("helipad_sent_bytes_total", "Bytes of datagrams and WebSocket messages sent.", network.bytes_sent);
    writer.counter("helipad_received_datagrams_total", "Datagrams received.", network.datagrams_received);
    writer.counter("helipad_sent_datagrams_total", "Datagrams sent.", network.datagrams_sent);
    for (const v1::Goodbye::Reason reason : all_reasons<v1::Goodbye::Reason>()) {
        if (std::ranges::count(reasons_after_join, reason) != 0) continue;
        writer.counter("helipad_refused_joins_total", "Joins that were answered with a goodbye.",
                       network.refused_joins.at(static_cast<std::size_t>(reason)),
                       {{"reason", absl::AsciiStrToLower(v1::Goodbye::Reason_Name(reason))}});
    }
    add_refusals(writer, "", network.refusals);
    const auto drop = [&](const char* kind, std::uint64_t count) {
        writer.counter("helipad_drops_total", "Datagrams, requests and connections that the network dropped.", count,
                       {{"kind", kind}});
    };
    drop("noise_datagrams", network.noise_datagrams);
    drop("excess_datagrams", network.excess_datagrams);
    drop("unsent_datagrams", network.unsent_datagrams);
    drop("failed_handshakes", network.failed_handshakes);
    drop("bad_requests", network.bad_requests);
    drop("refused_origins", network.refused_origins);
    drop("oversized_frames", network.oversized_frames);
    drop("timed_out", network.timed_out);
    drop("crowded_out", network.crowded_out);
    drop("refused_connections", network.refused_connections);
    drop("failed_accepts", network.failed_accepts);
}

void add_saves(MetricsWriter& writer, const storage::DataFolder::SaveStats& saves) {
    writer.counter("helipad_saves_total", "Saves that reached the disk.", saves.saves);
    writer.counter("helipad_failed_saves_total", "Saves that did not.", saves.failed_saves);
    writer.counter("helipad_saved_bytes_total", "Bytes of saves written.", saves.bytes);
    writer.gauge("helipad_last_save_timestamp_seconds", "When a save last reached the disk; 0 if none has.",
                 saves.last_success_unix_seconds);
}

void add_operation(MetricsWriter& writer, const MetricsSnapshot& snapshot) {
    writer.counter("helipad_failed_recordings_total", "Recordings that a fault or a lack of space ended early.",
                   snapshot.failed_recordings);
    writer.counter("helipad_deleted_recordings_total", "Old recordings deleted to make room.",
                   snapshot.deleted_recordings);
    writer.counter("helipad_dropped_log_lines_total", "Lines that the log's reader did not take.",
                   snapshot.dropped_log_lines);
    writer.counter("helipad_wrong_admin_tokens_total", "Admin calls whose token was wrong or missing.",
                   snapshot.wrong_admin_tokens);
}

void add_process(MetricsWriter& writer, const MetricsSnapshot& snapshot) {
    writer.gauge("helipad_build_info", "The server's version.", 1, {{"version", snapshot.version}});
    writer.gauge("helipad_renewal_failing", "1 if a changed certificate or secret cannot be used.",
                 snapshot.renewal_failing);
    writer.gauge("helipad_draining", "1 if the server takes no more joins.", snapshot.draining);
    writer.gauge("process_start_time_seconds", "When the process started.", snapshot.start_unix_seconds);
    writer.counter("process_cpu_seconds_total", "User and system processor time.",
                   static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
    long mapped_pages = 0;
    long resident_pages = 0;
    if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages) {
        writer.gauge("process_resident_memory_bytes", "Resident memory.", resident_pages * sysconf(_SC_PAGESIZE));
    }
}

}  // namespace

std::string format_metrics(const MetricsSnapshot& snapshot) {
    MetricsWriter writer;
    add_rooms(writer, snapshot);
    for (const auto& [world, totals] : snapshot.totals) add_room_totals(writer, world, totals);
    add_network(writer, snapshot.network);
    if (snapshot.saves) add_saves(writer, *snapshot.saves);
    add_operation(writer, snapshot);
    add_process(writer, snapshot);
    return writer.text();
}

}  // namespace helipad::ops
