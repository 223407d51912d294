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
class Sheet {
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

void add_refusals(Sheet& sheet, const std::string& world, std::span<const std::uint64_t> by_reason) {
    for (const v1::Refusal::Reason reason : all_reasons<v1::Refusal::Reason>()) {
        sheet.counter("helipad_refusals_total", "Clients' messages that had no effect.",
                      by_reason[static_cast<std::size_t>(reason)],
                      {{"world", world}, {"reason", absl::AsciiStrToLower(v1::Refusal::Reason_Name(reason))}});
    }
}

void add_tally(Sheet& sheet, const std::string& world, const Tally& tally) {
    const Labels labels{{"world", world}};
    const room::Counters& counters = tally.counters;
    sheet.histogram("helipad_tick_seconds", "The time that a tick took.", tally.tick_seconds, labels);
    sheet.counter("helipad_tick_overruns_total", "Ticks that took longer than their period.", tally.overruns, labels);
    sheet.counter("helipad_script_seconds_total", "The time spent in scripts.", tally.script_seconds, labels);
    sheet.gauge("helipad_disabled_scripts", "Scripts that a budget has stopped.", tally.disabled_scripts, labels);
    sheet.histogram("helipad_round_trip_seconds", "Each binary client's round trip, sampled once a second.",
                    tally.round_trip_seconds, labels);
    sheet.histogram("helipad_packet_loss_ratio", "The share of its packets that were lost, sampled likewise.",
                    tally.loss, labels);
    sheet.counter("helipad_snapshots_total", "Snapshots sent.", counters.snapshots, labels);
    sheet.counter("helipad_shed_snapshots_total", "Snapshots thinned or left out, so that a room keeps its ticks.",
                  counters.shed_snapshots, labels);
    add_refusals(sheet, world, counters.refusals);
    const auto fault = [&](const char* kind, std::uint64_t count) {
        sheet.counter("helipad_client_faults_total", "What went wrong with clients that had joined.", count,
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

void add_rooms(Sheet& sheet, const Readings& readings) {
    struct Census {
        int rooms = 0;
        int ticking = 0;
        int players = 0;
        int spectators = 0;
    };
    std::map<std::string, Census> by_world;
    for (const auto& [world, tally] : readings.tallies) by_world.try_emplace(world);
    for (const net::RoomStatus& room : readings.rooms) {
        Census& census = by_world[room.spec.world];
        ++census.rooms;
        census.ticking += room.ticking ? 1 : 0;
        census.players += room.players;
        census.spectators += room.spectators;
    }
    for (const auto& [world, census] : by_world) {
        const Labels labels{{"world", world}};
        sheet.gauge("helipad_rooms", "Rooms that are open.", census.rooms, labels);
        sheet.gauge("helipad_ticking_rooms", "Rooms that are ticking.", census.ticking, labels);
        sheet.gauge("helipad_players", "Players in rooms.", census.players, labels);
        sheet.gauge("helipad_spectators", "Spectators in rooms.", census.spectators, labels);
    }
}

void add_network(Sheet& sheet, const net::Counters& network) {
    sheet.counter("helipad_skipped_ticks_total", "Ticks given up after a pause or under overload.",
                  network.skipped_ticks);
    sheet.counter("helipad_received_bytes_total", "Bytes of datagrams and WebSocket messages received.",
                  network.bytes_received);
    sheet.counter("helipad_sent_bytes_total", "Bytes of datagrams and WebSocket messages sent.", network.bytes_sent);
    sheet.counter("helipad_received_datagrams_total", "Datagrams received.", network.datagrams_received);
    sheet.counter("helipad_sent_datagrams_total", "Datagrams sent.", network.datagrams_sent);
    for (const v1::Goodbye::Reason reason : all_reasons<v1::Goodbye::Reason>()) {
        if (std::ranges::count(reasons_after_join, reason) != 0) continue;
        sheet.counter("helipad_refused_joins_total", "Joins that were answered with a goodbye.",
                      network.refused_joins.at(static_cast<std::size_t>(reason)),
                      {{"reason", absl::AsciiStrToLower(v1::Goodbye::Reason_Name(reason))}});
    }
    add_refusals(sheet, "", network.refusals);
    const auto drop = [&](const char* kind, std::uint64_t count) {
        sheet.counter("helipad_drops_total", "Datagrams, requests and connections that the network dropped.", count,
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

void add_saves(Sheet& sheet, const storage::DataFolder::Figures& saves) {
    sheet.counter("helipad_saves_total", "Saves that reached the disk.", saves.saves);
    sheet.counter("helipad_failed_saves_total", "Saves that did not.", saves.failed_saves);
    sheet.counter("helipad_saved_bytes_total", "Bytes of saves written.", saves.bytes);
    sheet.gauge("helipad_last_save_timestamp_seconds", "When a save last reached the disk; 0 if none has.",
                saves.last_success_unix_seconds);
}

void add_operation(Sheet& sheet, const Readings& readings) {
    sheet.counter("helipad_failed_recordings_total", "Recordings that a fault or a lack of space ended early.",
                  readings.failed_recordings);
    sheet.counter("helipad_deleted_recordings_total", "Old recordings deleted to make room.",
                  readings.deleted_recordings);
    sheet.counter("helipad_dropped_log_lines_total", "Lines that the log's reader did not take.",
                  readings.dropped_log_lines);
    sheet.counter("helipad_wrong_admin_tokens_total", "Admin calls whose token was wrong or missing.",
                  readings.wrong_admin_tokens);
}

void add_process(Sheet& sheet, const Readings& readings) {
    sheet.gauge("helipad_build_info", "The server's version.", 1, {{"version", readings.version}});
    sheet.gauge("helipad_renewal_failing", "1 if a changed certificate or secret cannot be used.",
                readings.renewal_failing);
    sheet.gauge("helipad_draining", "1 if the server takes no more joins.", readings.draining);
    sheet.gauge("process_start_time_seconds", "When the process started.", readings.start_unix_seconds);
    sheet.counter("process_cpu_seconds_total", "User and system processor time.",
                  static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
    long mapped_pages = 0;
    long resident_pages = 0;
    if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages) {
        sheet.gauge("process_resident_memory_bytes", "Resident memory.", resident_pages * sysconf(_SC_PAGESIZE));
    }
}

}  // namespace

std::string expose(const Readings& readings) {
    Sheet sheet;
    add_rooms(sheet, readings);
    for (const auto& [world, tally] : readings.tallies) add_tally(sheet, world, tally);
    add_network(sheet, readings.network);
    if (readings.saves) add_saves(sheet, *readings.saves);
    add_operation(sheet, readings);
    add_process(sheet, readings);
    return sheet.text();
}

}  // namespace helipad::ops
