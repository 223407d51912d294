// Floods a server of our own on loopback, and checks that honest players hardly notice. See
// docs/development/testing.md.

#include <csignal>
#include <cstdio>
#include <fstream>
#include <future>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <sys/resource.h>

#include "tests/support/process.hpp"
#include "tests/support/raw_sockets.hpp"
#include "tests/trials/flood/flooders.hpp"
#include "tests/trials/flood/honest_clients.hpp"

namespace helipad::testing {
namespace {

constexpr int honest_players = 32;
constexpr int junk_a_second = 20'000;
constexpr int stalled = 1000;
constexpr int times_over_limits = 100;
constexpr double max_growth_mb = 64;
constexpr double max_late_growth_mb = 4;

// A sanitizer holds on to freed memory.
// NOLINTNEXTLINE(misc-redundant-expression): both features are 0 in an ordinary build.
constexpr bool can_measure_memory = !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer);

constexpr std::string_view flat_world = R"(
name = "flat"
[[entity]]
name = "ground"
kind = "solid"
shape = { type = "box", size = [400, 1, 400] }
position = [0, -0.5, 0]
)";

double number_after(std::string_view text, std::string_view label) {
    const std::size_t at = text.find(label);
    if (at == std::string_view::npos) throw std::runtime_error(fmt::format("the server did not report {}", label));
    return std::stod(std::string(text.substr(at + label.size(), 32)));
}

class FloodedServer {
public:
    FloodedServer() {
        constexpr std::string_view listening = "listening on 127.0.0.1:";
        eventually([&] { return contains(process_.errors(), listening) || !process_.running(); });
        if (!process_.running()) throw std::runtime_error("the server did not start: " + process_.errors());
        port_ = static_cast<std::uint16_t>(number_after(process_.errors(), listening));
    }

    [[nodiscard]] std::uint16_t port() const { return port_; }

    // The sum of its series.
    [[nodiscard]] double metric(const std::string& name) const {
        const std::string page = http(port_, "GET /metrics");
        double sum = 0;
        for (std::size_t at = page.find('\n' + name); at != std::string::npos; at = page.find('\n' + name, at + 1)) {
            sum += number_after(std::string_view(page).substr(at), " ");
        }
        return sum;
    }

    // VmRSS for now, and VmHWM for the peak.
    [[nodiscard]] double megabytes(std::string_view field) const {
        std::string status;
        std::getline(std::ifstream(fmt::format("/proc/{}/status", process_.id())), status, '\0');
        return number_after(status, fmt::format("{}:", field)) / 1024;
    }

    int stop() {
        process_.signal(SIGTERM);
        return process_.wait();
    }

private:
    TempFolder files_;
    Process process_{{"/bin/sh", "-c", R"(ulimit -S -n 1024 && exec "$0" "$@")", HELIPAD_SERVER, "serve", "--bind",
                      "127.0.0.1", "--port", "0", "--world", files_.write("flat.toml", flat_world), "--data",
                      files_.path("data"), "--save-interval", "0.5"}};
    std::uint16_t port_ = 0;
};

struct FloodResults {
    double seconds = 0;
    JunkStats junk;
    StallStats stalls;
    OverLimitStats over_limit;
    ProbeResults probes;
    HonestPlayers::SnapshotStats players;
    double shed_snapshots = 0;
    double saves = 0;
    double failed_saves = 0;
    double mb_before = 0;
    double mb_halfway = 0;
    double mb_peak = 0;
    int exit_status = 0;
};

FloodResults flood(Duration duration) {
    FloodedServer server;
    const std::uint16_t port = server.port();
    HonestPlayers players(port, honest_players);
    FloodResults results{.mb_before = server.megabytes("VmRSS")};
    const double saves_before = server.metric("helipad_saves_total");

    const std::stop_source stop;
    const Time began = Clock::now();
    auto junk = std::async(std::launch::async, send_junk, port, junk_a_second, stop.get_token());
    auto stalls = std::async(std::launch::async, stall, port, stalled, stop.get_token());
    auto over_limit = std::async(std::launch::async, exceed_limits, port, times_over_limits, stop.get_token());
    auto probes = std::async(std::launch::async, probe_repeatedly, port, stop.get_token());
    // Whatever is thrown, they are stopped before they are waited for.
    const std::shared_ptr<void> stopper(nullptr, [source = stop](void* /*nothing*/) mutable { source.request_stop(); });

    players.play_for(duration / 2);
    results.mb_halfway = server.megabytes("VmHWM");
    players.play_for(duration / 2);
    results.players = players.stats();
    results.mb_peak = server.megabytes("VmHWM");
    eventually([&] { return (results.saves = server.metric("helipad_saves_total") - saves_before) > 0; });
    results.failed_saves = server.metric("helipad_failed_saves_total");
    results.shed_snapshots = server.metric("helipad_shed_snapshots_total");

    std::stop_source(stop).request_stop();
    results.seconds = to_seconds(Clock::now() - began);
    results.junk = junk.get();
    results.stalls = stalls.get();
    results.over_limit = over_limit.get();
    results.probes = probes.get();
    results.exit_status = server.stop();
    return results;
}

// Prints the findings. A quick trial leaves out what a slow machine alone could spoil.
bool report_results(const FloodResults& results, bool quick) {
    bool passed = true;
    const auto outcome = [&](bool holds, const std::string& line) {
        fmt::print("{}  {}\n", holds ? "ok    " : "FAILED", line);
        passed = passed && holds;
    };
    const auto reached = [&](std::uint64_t count, double wanted) {
        return static_cast<double>(count) > (quick ? 0 : 0.95 * wanted);
    };
    const auto a_second = [&](std::uint64_t count) { return static_cast<double>(count) / results.seconds; };

    outcome(
        reached(results.junk.datagrams, junk_a_second * results.seconds),
        fmt::format("{:.0f} junk datagrams a second for {:.0f} s", a_second(results.junk.datagrams), results.seconds));
    outcome(reached(results.stalls.handshakes, stalled) && reached(results.stalls.requests, stalled),
            fmt::format("{} stalled handshakes and {} half-sent requests, up to {} of each at once",
                        results.stalls.handshakes, results.stalls.requests, stalled));
    outcome(results.over_limit.refused > 0,
            fmt::format("a client sent {:.0f} messages a second, heard of {} refused, and joined {} times",
                        a_second(results.over_limit.messages), results.over_limit.refused, results.over_limit.joins));

    const HonestPlayers::SnapshotStats& players = results.players;
    const auto snapshots = static_cast<double>(players.snapshots);
    const bool kept = quick ? snapshots + results.shed_snapshots >= 0.99 * players.due_by_ticks && snapshots > 0
                            : snapshots >= 0.99 * players.due_by_clock && players.worst_share >= 0.99;
    outcome(kept && (quick || players.disconnected == 0),
            fmt::format("{} players kept {:.2f}% of their snapshots by the clock and {:.2f}% by ticks, the worst "
                        "{:.2f}%; {} lost their connection",
                        honest_players, 100 * snapshots / players.due_by_clock, 100 * snapshots / players.due_by_ticks,
                        100 * players.worst_share, players.disconnected));
    for (const auto& [what, attempts] : {std::pair{"joins over UDP", results.probes.udp_joins},
                                         std::pair{"joins over WebSocket", results.probes.websocket_joins},
                                         std::pair{"health checks", results.probes.health_checks}}) {
        outcome(attempts.succeeded > 0 && (quick || attempts.succeeded == attempts.made),
                fmt::format("{} of {} {} succeeded, the slowest in {:.0f} ms", attempts.succeeded, attempts.made, what,
                            1000 * attempts.slowest_seconds));
    }
    outcome(results.saves > 0 && results.failed_saves == 0 && results.exit_status == 0,
            fmt::format("{} saves and {} failed; exit status {}", results.saves, results.failed_saves,
                        results.exit_status));
    const bool bounded = results.mb_peak - results.mb_before < max_growth_mb &&
                         (quick || results.mb_peak - results.mb_halfway < max_late_growth_mb);
    outcome(bounded || !can_measure_memory,
            fmt::format("memory: {:.1f} MB before, a peak of {:.1f} by halfway and {:.1f} by the end",
                        results.mb_before, results.mb_halfway, results.mb_peak));
    outcome(results.junk.amplified == 0 && results.junk.bytes_received > 0,
            fmt::format("unverified addresses sent {} bytes and were sent {}; {} times one had been sent more",
                        results.junk.bytes_sent, results.junk.bytes_received, results.junk.amplified));
    return passed;
}

}  // namespace
}  // namespace helipad::testing

int main(int argc, char** argv) {
    const std::vector<std::string_view> arguments(argv + 1, argv + argc);
    const bool quick = arguments == std::vector<std::string_view>{"--quick"};
    if (!quick && !arguments.empty()) {
        fmt::print(stderr, "Usage: ./dev trial flood [--quick]\n");
        return 2;
    }
    rlimit files{};
    ::getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
    try {
        return helipad::testing::report_results(helipad::testing::flood(std::chrono::seconds(quick ? 5 : 60)), quick)
                   ? 0
                   : 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "FAILED  {}\n", error.what());
        return 1;
    }
}
