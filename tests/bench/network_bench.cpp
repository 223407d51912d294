// What the network costs and how it feels, on a virtual clock, against the server's true state.
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <string_view>

#include <fmt/format.h>

#include "client_sample/terminal/bots/bot_swarm.hpp"
#include "core/client/session/client_session.hpp"
#include "core/movement/replica.hpp"
#include "core/wire/state_codec.hpp"
#include "tests/sim/levels.hpp"
#include "tests/support/crowd_world.hpp"
#include "tests/support/drawing_trial.hpp"
#include "tests/support/prediction_trial.hpp"
#include "tests/support/world_toml.hpp"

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
                   all.landings > 0 ? fmt::format("  ({} landings)", all.landings) : "");
    }
}

void report_drawing() {
    const auto trials = [](const DrawingScenario& scenario) {
        DrawingResult all;
        for (std::uint64_t seed = 1; seed <= 5; ++seed) {
            const DrawingResult result = drawing_trial(scenario, 30, seed);
            for (const auto samples : {&DrawingResult::deck_errors, &DrawingResult::sinking,
                                       &DrawingResult::world_errors, &DrawingResult::jolts})
                std::ranges::copy(result.*samples, std::back_inserter(all.*samples));
        }
        return all;
    };
    fmt::print("A body within 2 m above a moving deck, on that network; 5 seeds of 30 s; in cm\n");
    fmt::print("  {:<26}{:>22}{:>8}{:>16}{:>14}\n", "", "against the deck 99%", "worst", "worst sinking", "worst jolt");
    std::vector<DrawingScenario> scenarios = over_deck_scenarios();
    scenarios.push_back(abutting_decks_scenario());
    for (const DrawingScenario& scenario : scenarios) {
        const DrawingResult all = trials(scenario);
        fmt::print("  {:<26}{:>22.1f}{:>8.1f}{:>16.1f}{:>14.1f}\n", scenario.name,
                   100 * percentile(all.deck_errors, 0.99), 100 * percentile(all.deck_errors, 1),
                   100 * percentile(all.sinking, 1), 100 * percentile(all.jolts, 1));
    }
    fmt::print("A body over fixed ground while something passes, against that ground; worst, in cm\n");
    for (const DrawingScenario& scenario : over_ground_scenarios())
        fmt::print("  {:<26}{:>8.1f}\n", scenario.name, 100 * percentile(trials(scenario).world_errors, 1));
}

double microseconds_of(const auto& work) {
    const auto start = Clock::now();
    work();
    return 1e6 * to_seconds(Clock::now() - start);
}

// The player turns all the time, and so walks or flies in circles. A pilot keeps to `height`.
void steer_in_circles(client::ClientSession& session, const sim::World& world, std::optional<double> height) {
    const sim::Entity& self = *world.find("ada");
    const Quat camera = yaw_rotation(static_cast<double>(world.tick()) / 200, height > 0 ? -0.1 : 0);
    wire::ClientMessage steer;
    wire::ClientMessage look;
    const double climb = 0.1 * (height.value_or(0) - self.pose.position.y) - 0.2 * self.velocity.y;
    steer.mutable_steer()->set_y(static_cast<float>(height ? std::clamp(climb, -1.0, 1.0) : 1));
    for (const double part : {camera.x, camera.y, camera.z, camera.w})
        look.mutable_camera()->add_rotation(static_cast<float>(part));
    session.send(std::move(steer));
    session.send(std::move(look));
}

// Times update() and scene() at 60 frames a second, and the server's work on the same world meanwhile.
void report_frame(std::string_view name, sim::WorldDef def, std::size_t bots, std::optional<double> height = {}) {
    constexpr int warm_up_frames = 8 * 60;
    constexpr int frames = 20 * 60;
    VirtualNetwork network(std::move(def));
    NetworkPath route{.conditions = bad_network()};
    client::SessionOptions options{.predictor = client::make_replica_predictor()};
    options.join.set_name("ada");
    client::ClientSession session(network.dialer(route), options, network.now());
    wire::ClientMessage ride;
    ride.mutable_ride();
    if (height) session.send(ride);
    NetworkPath bot_route;
    std::optional<terminal::BotSwarm> swarm;

    std::vector<double> times;
    double server_time = 0;
    std::size_t entities = 0;
    const Time start = network.now();
    for (int frame = -warm_up_frames; frame < frames; ++frame) {
        if (frame == -warm_up_frames / 2 && bots > 0) swarm.emplace(network.dialer(bot_route), bots, "bot");
        if (frame == 0) {
            times.clear();
            server_time = 0;
            entities = 0;
        }
        while (network.now() < start + from_seconds((frame + warm_up_frames) / 60.0)) {
            server_time += microseconds_of([&] { network.step(); });
            if (swarm) swarm->update(network.now());
        }
        if (frame > -warm_up_frames / 2) steer_in_circles(session, network.world(), height);
        times.push_back(microseconds_of([&] {
            session.update(network.now());
            entities += session.scene().entities.size();
        }));
        session.take_messages();
    }
    if (height.has_value() == (session.predicted_body() == session.welcome().entity()))
        throw std::runtime_error("the wrong body was predicted");
    fmt::print("  {:<30}{:>10}{:>8.0f}{:>8.0f}{:>16.0f}\n", name, entities / frames,
               std::accumulate(times.begin(), times.end(), 0.0) / frames, percentile(times, 0.99), server_time / frames);
}

void report_frames() {
    const sim::EntityDef craft = scenes::helicopter("craft", {3, 0.75, 0});
    std::vector level{scenes::ground()};
    for (int i = 0; i < 3000; ++i) {
        const auto [row, column] = std::div(i, 55);
        level.push_back(scenes::solid(fmt::format("block-{}", i), {1, 0.2, 1}, {2.0 * column - 55, 0.1, 2.0 * row - 55}));
    }
    sim::EntityDef barge = scenes::circling(scenes::deck(), 40, 4);
    barge.shape.size = {60, 0.5, 60};
    std::vector cargo{barge};
    for (int i = 0; i < 178; ++i) {
        const auto [row, column] = std::div(i, 14);
        cargo.push_back(scenes::crate(fmt::format("crate-{}", i), {4.0 * column - 26, 0.5, 4.0 * row - 26}));
    }
    const sim::EntityDef fine_mesh = scenes::surface(
        "mesh", scenes::sheet(22, 22, [](double i, double j) { return Vec3{i - 8, 0, j - 11} * 0.5; }));
    // The player starts in the middle, where most is in view.
    sim::WorldDef crowd = world_from(crowd_toml(1, 1) + helicopter_toml());
    crowd.spawn_points.front().position = {0, 0.5, 0};

    fmt::print("A frame of the client core on that network, on the real clock, in microseconds\n");
    fmt::print("  {:<30}{:>10}{:>8}{:>8}{:>16}\n", "", "in view", "mean", "99%", "server's tick");
    report_frame("walking in the crowd", crowd, 127);
    report_frame("flying in the crowd", crowd, 127, 8);
    report_frame("among crates on a deck", scenes::world_of(cargo), 0);
    report_frame("among fixed entities", scenes::world_of(level), 0);
    report_frame("landed on 0.5 m triangles", scenes::world_of({fine_mesh, craft}), 0, -1);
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

// An argument names the one report to make.
int main(int argc, char** argv) {
    using namespace helipad::testing;
    const std::pair<std::string_view, void (*)()> reports[] = {
        {"crowd", report_crowd},        {"corrections", report_corrections}, {"drawing", report_drawing},
        {"frames", report_frames},      {"replay", report_replay_cost},      {"response", report_response},
        {"outages", report_outages}};
    if (argc > 1 && std::ranges::none_of(reports, [&](const auto& entry) { return entry.first == argv[1]; })) {
        fmt::print(stderr, "no report is named {}\n", argv[1]);
        return 2;
    }
    for (const auto& [name, report] : reports)
        if (argc < 2 || name == argv[1]) report();
}
