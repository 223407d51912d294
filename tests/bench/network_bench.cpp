// What the network costs and how it feels, on a virtual clock, against the server's true state.
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <deque>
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
    std::ranges::move(load_scenarios(), std::back_inserter(scenarios));
    std::ranges::move(controller_scenarios(), std::back_inserter(scenarios));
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

// In processor time, which leaves out the turns of other programs.
double microseconds_of(const auto& work) {
    const std::clock_t start = std::clock();
    work();
    return 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// The player turns all the time, and so walks or flies in circles. A pilot keeps to `height`.
std::vector<wire::ClientMessage> circling_inputs(const sim::World& world, std::optional<double> height) {
    const sim::Entity& self = *world.find("ada");
    const Quat camera = yaw_rotation(static_cast<double>(world.tick()) / 200, height > 0 ? -0.1 : 0);
    std::vector<wire::ClientMessage> inputs(2);
    const double climb = 0.1 * (height.value_or(0) - self.pose.position.y) - 0.2 * self.velocity.y;
    inputs[0].mutable_steer()->set_y(static_cast<float>(height ? std::clamp(climb, -1.0, 1.0) : 1));
    for (const double part : {camera.x, camera.y, camera.z, camera.w})
        inputs[1].mutable_camera()->add_rotation(static_cast<float>(part));
    return inputs;
}

// All that a client was given in one frame.
struct RecordedFrame {
    Time now;
    std::vector<wire::ClientMessage> inputs;
    client::Transport::State state = client::Transport::State::connecting;
    std::deque<std::string> packets;
};

// Hands out the packets of the current frame. What it sends goes to `outlet`, if there is one.
class FrameTransport final : public client::Transport {
public:
    FrameTransport(RecordedFrame& frame, Transport* outlet) : frame_(frame), outlet_(outlet) {}

    std::optional<std::string> receive(Time /*now*/) override {
        if (frame_.packets.empty()) return std::nullopt;
        std::string packet = std::move(frame_.packets.front());
        frame_.packets.pop_front();
        return packet;
    }
    void send(std::string_view packet, Time now) override {
        if (outlet_ != nullptr) outlet_->send(packet, now);
    }
    [[nodiscard]] State state() const override { return frame_.state; }
    [[nodiscard]] std::string problem() const override { return {}; }

private:
    RecordedFrame& frame_;
    Transport* outlet_;
};

// A predicting client, whose update() and scene() are timed after a warm-up.
class TimedClient {
public:
    static constexpr int warm_up_frames = 8 * 60;

    TimedClient(Time start, client::Transport* outlet)
        : session([this, outlet] { return std::make_unique<FrameTransport>(frame_, outlet); }, options(), start) {}

    void play(const RecordedFrame& frame) {
        frame_ = frame;
        std::size_t in_view = 0;
        const double time = microseconds_of([&] {
            for (wire::ClientMessage& input : frame_.inputs) session.send(std::move(input));
            session.update(frame.now);
            in_view = session.scene().entities.size();
            session.take_messages();
        });
        if (++frames_ <= warm_up_frames) return;
        times.push_back(time);
        entities += in_view;
    }

    [[nodiscard]] double mean_time() const {
        return std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    }

private:
    static client::SessionOptions options() {
        client::SessionOptions options{.predictor = client::make_replica_predictor()};
        options.join.set_name("ada");
        return options;
    }

    RecordedFrame frame_;
    int frames_ = 0;

public:
    client::ClientSession session;
    std::vector<double> times;
    std::size_t entities = 0;  // summed over the frames
};

// Times a client at 60 frames a second, first between the server's ticks and then alone, from a recording.
void report_frame(std::string_view name, const sim::WorldDef& def, std::size_t bots,
                  std::optional<double> height = {}) {
    constexpr int frames = 20 * 60;
    constexpr int boarding_frames = TimedClient::warm_up_frames / 2;
    VirtualNetwork network(def);
    const Time start = network.now();
    NetworkPath route{.conditions = bad_network()};
    NetworkPath bot_route;
    const std::unique_ptr<client::Transport> link = network.dialer(route)();
    TimedClient live(start, link.get());
    std::optional<terminal::BotSwarm> swarm;
    std::vector<RecordedFrame> recording;
    double server_time = 0;
    for (int index = 0; index < TimedClient::warm_up_frames + frames; ++index) {
        if (index == boarding_frames && bots > 0) swarm.emplace(network.dialer(bot_route), bots, "bot");
        if (index == TimedClient::warm_up_frames) server_time = 0;
        while (network.now() < start + from_seconds(index / 60.0)) {
            server_time += microseconds_of([&] { network.step(); });
            if (swarm) swarm->update(network.now());
        }
        RecordedFrame& frame = recording.emplace_back(RecordedFrame{network.now()});
        if (index == 0 && height) frame.inputs.emplace_back().mutable_ride();
        if (index > boarding_frames) frame.inputs = circling_inputs(network.world(), height);
        while (const auto packet = link->receive(frame.now)) frame.packets.push_back(*packet);
        frame.state = link->state();
        live.play(frame);
    }
    TimedClient alone(start, nullptr);
    for (const RecordedFrame& frame : recording) alone.play(frame);

    const auto body = static_cast<std::uint32_t>(network.entity(height ? "craft" : "ada").id);
    if (alone.session.predicted_body() != body || alone.entities != live.entities)
        throw std::runtime_error("the client did not play as it should");
    fmt::print("  {:<28}{:>8}{:>12.0f}{:>8.0f}{:>20.0f}{:>16.0f}\n", name, alone.entities / frames, alone.mean_time(),
               percentile(alone.times, 0.99), live.mean_time(), server_time / frames);
}

void report_frames() {
    const sim::EntityDef craft = scenes::helicopter("craft", {3, 0.75, 0});
    std::vector level{scenes::ground()};
    for (int i = 0; i < 3000; ++i) {
        const auto [row, column] = std::div(i, 55);
        level.push_back(
            scenes::solid(fmt::format("block-{}", i), {1, 0.2, 1}, {2.0 * column - 55, 0.1, 2.0 * row - 55}));
    }
    sim::EntityDef barge = scenes::circling(scenes::deck(), 80, 4);
    barge.shape.size = {90, 0.5, 90};
    std::vector cargo{barge};
    for (int i = 0; i < 178; ++i) {
        const auto [row, column] = std::div(i, 14);
        cargo.push_back(scenes::crate(fmt::format("crate-{}", i), {4.0 * column - 26, 0.5, 4.0 * row - 26}));
    }
    const sim::EntityDef fine_mesh =
        scenes::surface("mesh", scenes::sheet(22, 22, [](double i, double j) { return Vec3{i - 8, 0, j - 11} * 0.5; }));
    // The player starts in the middle, where most is in view.
    sim::WorldDef crowd = world_from(crowd_toml(1, 1) + helicopter_toml());
    crowd.spawn_points.front().position = {0, 0.5, 0};

    fmt::print("A frame of the client core on that network, in microseconds of processor time\n");
    fmt::print("  {:<28}{:>8}{:>12}{:>8}{:>20}{:>16}\n", "", "in view", "mean alone", "99%", "mean between ticks",
               "server's tick");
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
    fmt::print("Frames from a key to movement on screen, worst of 20 presses\n");
    for (const PredictionScenario& scenario : response_scenarios()) {
        fmt::print("  {:<12}", scenario.name);
        for (const double frame_rate : {30, 60, 144, 240}) {
            int worst = 0;
            for (std::uint64_t seed = 1; seed <= 100; seed += 5)
                worst = std::max(worst, response_frames(scenario, frame_rate, seed));
            fmt::print(" {} at {} Hz;", worst, frame_rate);
        }
        fmt::print("\n");
    }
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
        {"crowd", report_crowd},    {"corrections", report_corrections}, {"drawing", report_drawing},
        {"frames", report_frames},  {"replay", report_replay_cost},      {"response", report_response},
        {"outages", report_outages}};
    if (argc > 1 && std::ranges::none_of(reports, [&](const auto& entry) { return entry.first == argv[1]; })) {
        fmt::print(stderr, "no report is named {}\n", argv[1]);
        return 2;
    }
    for (const auto& [name, report] : reports)
        if (argc < 2 || name == argv[1]) report();
}
