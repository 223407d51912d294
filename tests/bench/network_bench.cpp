// What the network costs and how it feels, on a virtual clock, against the server's true state.
#include <chrono>
#include <cmath>
#include <iterator>
#include <numbers>

#include <fmt/format.h>

#include "client_sample/terminal/bots/bot_swarm.hpp"
#include "core/movement/replica.hpp"
#include "core/wire/state_codec.hpp"
#include "tests/sim/levels.hpp"
#include "tests/support/crowd_world.hpp"
#include "tests/support/prediction_trial.hpp"

namespace helipad::testing {
namespace {

// IPv4, UDP, and a DTLS record under ChaCha20-Poly1305.
constexpr double header_bytes = 20 + 8 + 37;

struct StateCounter {
    std::size_t bytes = 0, states = 0;

    void count(const std::string& packet_bytes) {
        v1::ServerPacket packet;
        if (!packet.ParseFromString(packet_bytes)) return;
        // Any baseline will do for counting the entries.
        const protocol::EntityState baseline;
        const auto decoded =
            protocol::decode_states(packet.snapshot().states(), 60, [&](auto, auto) { return &baseline; });
        if (!decoded) return;
        bytes += packet.snapshot().states().size();
        states += decoded->size();
    }
};

struct AccuracySamples {
    std::vector<double> metres, degrees;

    void count(const client::Client& client, const sim::World& world) {
        if (client.stats().snapshot_tick != world.tick()) return;
        for (const client::SceneEntity& seen : client.latest().entities) {
            if (!seen.description->streamed()) continue;
            const sim::Entity& real = *world.find(sim::EntityId{seen.id});
            metres.push_back(distance(seen.pose.position, real.pose.position));
            degrees.push_back(angle_between(seen.pose.rotation, real.pose.rotation) * 180 / std::numbers::pi);
        }
    }
};

void report_crowd() {
    constexpr std::size_t players = 128;
    constexpr double warm_up = 8;
    constexpr double seconds = 15;
    VirtualNetwork network(world_from(crowd_toml(1, 1)));
    NetworkPath route;
    terminal::BotSwarm swarm(network.dialer(route), players, "bot");
    AccuracySamples accuracy;
    const auto run = [&](double duration, bool measured) {
        network.run_until(
            [&] {
                swarm.update(network.now());
                if (measured)
                    for (const client::Client* bot : swarm.clients()) accuracy.count(*bot, network.world());
                return false;
            },
            duration);
    };
    run(warm_up, false);
    StateCounter counter;
    route = {.tamper = [&](const std::string& packet) { counter.count(packet); }};
    run(seconds, false);
    const double bytes = static_cast<double>(route.bytes_down) + header_bytes * static_cast<double>(route.packets_down);
    route.tamper = nullptr;
    run(1, true);

    const terminal::SwarmReport report = swarm.report();
    fmt::print("Crowd: {} players, {} of them flying, {:.0f} entities in view\n", report.connected, report.pilots,
               report.entities_in_view);
    fmt::print("  to each client, headers included: {:.1f} kbit/s\n", bytes * 8 / 1000 / seconds / players);
    fmt::print("  a moving body's update: {:.2f} bytes\n",
               static_cast<double>(counter.bytes) / static_cast<double>(counter.states));
    fmt::print("  decoded against true, 99th percentile of {} streamed states: {:.1f} mm, {:.2f} degrees\n",
               accuracy.metres.size(), 1000 * percentile(accuracy.metres, 0.99), percentile(accuracy.degrees, 0.99));
}

void report_corrections() {
    fmt::print("Own body at 150 ms round trip, 20 ms jitter and 5% loss; 5 seeds of 2 minutes; in mm\n");
    fmt::print("  {:<22}{:>16}{:>10}{:>24}\n", "", "correction 99%", "worst", "drawn against true 99%");
    std::vector<PredictionScenario> scenarios = prediction_scenarios();
    std::ranges::move(landing_scenarios(), std::back_inserter(scenarios));
    for (const PredictionScenario& scenario : scenarios) {
        TrialResult all;
        for (std::uint64_t seed = 1; seed <= 5; ++seed) {
            const TrialResult result = prediction_trial(scenario, 120, seed);
            all.corrections.insert(all.corrections.end(), result.corrections.begin(), result.corrections.end());
            all.errors.insert(all.errors.end(), result.errors.begin(), result.errors.end());
            all.landings += result.landings;
        }
        fmt::print("  {:<22}{:>16.2f}{:>10.1f}{:>24.2f}{}\n", scenario.name, 1000 * percentile(all.corrections, 0.99),
                   1000 * percentile(all.corrections, 1), 1000 * percentile(all.errors, 0.99),
                   scenario.lands ? fmt::format("  ({} landings)", all.landings) : "");
    }
}

// In microseconds: a helicopter that starts at that height and skids or flies on, far from `crates`, of which half
// move.
double replay_time(const sim::EntityDef& floor, double height, std::uint32_t crates = 0) {
    constexpr int replays = 2000;
    constexpr int ticks = 15;
    constexpr sim::EntityId craft{1};
    sim::Replica replica(60, -9.81, {});
    replica.add(craft, scenes::helicopter("craft", {}));
    replica.add(sim::EntityId{2}, floor);
    for (std::uint32_t i = 0; i < crates; ++i) {
        const sim::EntityId id{10 + i};
        const Vec3 position{30 + 2.0 * i, 0.5, 0};
        replica.add(id, scenes::crate("", position));
        if (i % 2 == 0) replica.set_remote_state(id, {0, {position}, forward_axis});
    }
    const sim::MovementState state{.stance = sim::Stance::seated,
                                   .vehicle = craft,
                                   .body = sim::VehicleState{.pose = {{0, height, 0}}, .velocity = {2, -1, 0}}};
    const auto start = std::chrono::steady_clock::now();
    for (int replay = 0; replay < replays; ++replay) {
        replica.restore(0, sim::EntityId{3}, state);
        for (int tick = 0; tick < ticks; ++tick) replica.step();
    }
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / replays;
}

void report_replay_cost() {
    const auto mesh = [](double cell) {
        return scenes::surface(
            "mesh", scenes::sheet(22, 22, [&](double i, double j) { return Vec3{i - 11, 0, j - 11} * cell; }));
    };
    fmt::print("Replaying 15 ticks of a helicopter, on the real clock, in microseconds:\n");
    fmt::print("  in the air {:.0f}, or with 180 crates in view {:.0f}\n", replay_time(scenes::ground(), 50),
               replay_time(scenes::ground(), 50, 180));
    fmt::print("  landing on a box {:.0f}, on triangles of 2 m {:.0f}, and of 0.5 m {:.0f}\n",
               replay_time(scenes::ground(), 0.75), replay_time(mesh(2), 0.75), replay_time(mesh(0.5), 0.75));
}

void report_response() {
    fmt::print("Frames from a key to movement on screen, worst of 100 presses:");
    for (const double frame_rate : {30, 60, 144, 240}) {
        fmt::print(" {} at {} Hz;", max_response_frames(frame_rate, 100), frame_rate);
    }
    fmt::print("\n");
}

void report_outages() {
    for (const bool moves : {false, true}) {
        std::vector<double> seconds;
        int wrong_events = 0;
        for (std::uint64_t seed = 1; seed <= 100; ++seed) {
            const OutageResult result = outage_trial(moves, seed);
            seconds.push_back(result.seconds_to_converge);
            wrong_events += std::abs(result.events_received - result.events_sent);
        }
        fmt::print(
            "After a 3 s outage on that network{}, 100 seeds: converged in {:.2f} s (median), {:.2f} s (worst); "
            "{} events lost or repeated\n",
            moves ? ", with a new address" : "", percentile(seconds, 0.5), percentile(seconds, 1), wrong_events);
    }
}

}  // namespace
}  // namespace helipad::testing

int main() {
    helipad::testing::report_crowd();
    helipad::testing::report_corrections();
    helipad::testing::report_replay_cost();
    helipad::testing::report_response();
    helipad::testing::report_outages();
}
