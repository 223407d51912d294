#include "tests/support/prediction_trial.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "client_sample/library/prediction.hpp"
#include "tests/support/matches_server.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

class RandomInputs {
public:
    RandomInputs(const PredictionScenario& scenario, client::Client& client, std::uint64_t seed)
        : scenario_(scenario), client_(client), random_(seed) {}

    void send_inputs(const sim::World& world) {
        constexpr double changes_a_frame = 0.05;
        constexpr double jumps_a_frame = 0.008;
        ++frame_;
        if (scenario_.lands) return fly_circuit(world);
        if (between(0, 1) < changes_a_frame) steer_ = next_steer(world);
        if (scenario_.climbs) {
            client_.steer(steer_);
            return;
        }
        yaw_ += 0.012 * std::sin(frame_ / 97.0);
        client_.steer(steer_);
        client_.look(yaw_rotation(yaw_, scenario_.flies ? 0.3 * std::sin(frame_ / 130.0) : 0));
        if (!scenario_.flies && between(0, 1) < jumps_a_frame) client_.jump();
    }

    [[nodiscard]] int landings() const { return landings_; }

private:
    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

    // It leans towards a spot on the deck, and so comes down tilted, turning and drifting.
    void fly_circuit(const sim::World& world) {
        constexpr int frames_on_ground = 60;
        constexpr double steepest = 0.15;
        const sim::Entity& craft = *world.find("craft");
        const sim::Entity* deck = world.find("deck");
        const Vec3 spot = deck != nullptr ? deck->pose * Vec3{8, 0.25, 0} : Vec3{};
        const Vec3 velocity = craft.velocity - (deck != nullptr ? deck->velocity : Vec3{});
        const double height = craft.bounds.min.y - spot.y;
        if (climb_rate_ > 0 && height > 2) climb_rate_ = -between(0.5, 3);
        if (climb_rate_ < 0 && height < 0.02 && ++grounded_frames_ == frames_on_ground) {
            ++landings_;
            grounded_frames_ = 0;
            climb_rate_ = between(1, 3);
        }
        if (frame_ % 10 == 0) client_.steer({0, std::clamp(0.3 * (climb_rate_ - velocity.y), -1.0, 1.0)});
        const Vec3 lean = horizontal((spot - craft.pose.position) * 0.005 - velocity * 0.02);
        yaw_ += 0.006 * std::sin(frame_ / 97.0);
        client_.look(rotation_from_vector(cross(up_axis, normalized(lean)) * std::min(length(lean), steepest)) *
                     yaw_rotation(yaw_));
    }

    Vec2 next_steer(const sim::World& world) {
        const Vec3 here = world.find("ada")->pose.position;
        if (scenario_.flies) return {0, here.y < 20 ? between(0, 1) : between(-1, 1)};
        if (scenario_.climbs) return {0, here.y < 3 ? 1 : (here.y > 8 ? -1 : between(-1, 1))};
        const sim::Entity* deck = world.find("deck");
        if (deck == nullptr || distance(here, deck->pose.position) < 12) return {between(-1, 1), between(-1, 1)};
        const Vec3 inwards = inverse(yaw_rotation(yaw_)) * normalized(deck->pose.position - here);
        return {inwards.x, -inwards.z};
    }

    const PredictionScenario& scenario_;
    client::Client& client_;
    std::mt19937_64 random_;
    int frame_ = 0;
    Vec2 steer_;
    double yaw_ = 0;
    double climb_rate_ = 2;
    int grounded_frames_ = 0;
    int landings_ = 0;
};

}  // namespace

client::LinkConditions bad_network(std::uint64_t seed) {
    using std::chrono::milliseconds;
    return {.delay = milliseconds(75), .jitter = milliseconds(20), .loss = 0.05, .seed = seed};
}

client::ClientOptions with_prediction() {
    return {.predictor = client::make_predictor()};
}

double percentile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(samples.size()))) - 1);
}

std::vector<PredictionScenario> prediction_scenarios() {
    const std::string shuttle =
        "[[path]]\nname = 'route'\npoints = [{ position = [0, 0, 0] }, { position = [20, 6, 5] }]\n";
    return {
        {"walking", ground_toml()},
        {"on a sliding deck", deck_toml("velocity = [4, 0, 1]")},
        {"on a turning deck", deck_toml("spin = [0, 0.4, 0]")},
        {"on a reversing deck", shuttle + deck_toml("follow = { path = 'route', speed = 3, ping_pong = true }")},
        {"on a ladder", ground_toml() + ladder_toml(), false, true},
        {"flying", ground_toml() + helicopter_toml(), true},
    };
}

std::vector<PredictionScenario> landing_scenarios() {
    const auto on_deck = [](std::string_view movement) { return deck_toml(movement) + helicopter_toml("[0, 1, 0]"); };
    std::vector<PredictionScenario> scenarios{
        {"landing on the ground", ground_toml() + helicopter_toml()},
        {"landing, sliding deck", on_deck("velocity = [4, 0, 1]")},
        {"landing, turning deck", on_deck("spin = [0, 0.4, 0]")},
        {"landing, rising deck", on_deck("velocity = [0, 0.5, 0]")},
    };
    for (PredictionScenario& scenario : scenarios) scenario.flies = scenario.lands = true;
    return scenarios;
}

TrialResult prediction_trial(const PredictionScenario& scenario, double seconds, std::uint64_t seed) {
    VirtualNetwork network(world_from(scenario.world));
    TestClient& ada = network.add("ada", bad_network(seed), with_prediction());
    if (scenario.flies) ada.client->ride();
    network.run(3);

    const sim::Entity& body = network.entity(scenario.flies ? "craft" : "ada");
    std::map<Tick, Vec3> truth;
    std::vector<std::pair<double, Vec3>> drawn;
    TrialResult result;
    RandomInputs inputs(scenario, *ada.client, seed);
    std::uint64_t corrections = ada.client->stats().corrections;
    network.after_tick = [&] {
        if (!truth.empty()) result.travelled += distance(truth.rbegin()->second, body.pose.position);
        truth[network.world().tick()] = body.pose.position;
    };
    ada.before_update = [&] { inputs.send_inputs(network.world()); };
    ada.after_update = [&] {
        const client::Scene scene = ada.client->scene();
        drawn.emplace_back(scene.tick, scene.find(static_cast<std::uint32_t>(body.id))->pose.position);
        const client::ClientStats stats = ada.client->stats();
        if (std::exchange(corrections, stats.corrections) != stats.corrections) {
            result.corrections.push_back(stats.last_correction);
        }
    };
    network.run(seconds);

    for (const auto& [when, position] : drawn) {
        const auto tick = static_cast<Tick>(when);
        if (!truth.contains(tick) || !truth.contains(tick + 1)) continue;
        result.errors.push_back(distance(position, lerp(truth[tick], truth[tick + 1], when - std::floor(when))));
    }
    result.landings = inputs.landings();
    result.refusals = ada.count(&v1::ServerMessage::has_refusal);
    return result;
}

int max_response_frames(double frame_rate, int presses) {
    VirtualNetwork network(world_from(ground_toml()));
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    ada.frame_rate = frame_rate;
    network.run(3);
    const auto drawn_x = [&] { return ada.client->scene().find(ada.id())->pose.position.x; };
    int frames = 0;
    int slowest = 0;
    ada.after_update = [&] { ++frames; };
    while (presses-- > 0) {
        const double before = drawn_x();
        frames = 0;
        ada.client->steer({1, 0});
        network.run_until([&] { return frames > 0 && drawn_x() > before + 1e-5; }, 1);
        slowest = std::max(slowest, frames);
        ada.client->steer({});
        network.run(1.003);
    }
    return slowest;
}

OutageResult outage_trial(bool address_changes, std::uint64_t seed) {
    VirtualNetwork network(world_from(ground_toml() + helicopter_toml()));
    TestClient& ada = network.add("ada", bad_network(seed), with_prediction());
    const TestClient& bob = network.add("bob");
    network.run(3);
    ada.route.disconnected = true;
    if (address_changes) ++ada.route.address;
    for (int turn = 0; turn < 2; ++turn) {
        bob.client->ride();
        network.run(0.5);
        bob.client->dismount();
        network.run(1);
    }
    ada.route.disconnected = false;

    const Time restored = network.now();
    const int events = bob.count(&v1::ServerMessage::has_event);
    network.run_until(
        [&] { return matches_server(ada, network.world()) && ada.count(&v1::ServerMessage::has_event) >= events; }, 10);
    const double seconds = to_seconds(network.now() - restored);
    network.run(3);
    return {seconds, events, ada.count(&v1::ServerMessage::has_event)};
}

}  // namespace helipad::testing
