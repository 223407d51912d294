#include "tests/support/play_trial.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "client_sample/library/prediction.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/worlds.hpp"

namespace helipad::testing {
namespace {

class Hands {
public:
    Hands(const Activity& activity, client::Client& client, std::uint64_t seed)
        : activity_(activity), client_(client), random_(seed) {}

    void play(const sim::World& world) {
        constexpr double changes_a_frame = 0.05;
        constexpr double jumps_a_frame = 0.008;
        ++frame_;
        if (between(0, 1) < changes_a_frame) steer_ = next_steer(world);
        if (activity_.climbs) {
            client_.steer(steer_);
            return;
        }
        yaw_ += 0.012 * std::sin(frame_ / 97.0);
        client_.steer(steer_);
        client_.look(yaw_rotation(yaw_, activity_.flies ? 0.3 * std::sin(frame_ / 130.0) : 0));
        if (!activity_.flies && between(0, 1) < jumps_a_frame) client_.jump();
    }

private:
    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

    Vec2 next_steer(const sim::World& world) {
        const Vec3 here = world.find("ada")->pose.position;
        if (activity_.flies) return {0, here.y < 20 ? between(0, 1) : between(-1, 1)};
        if (activity_.climbs) return {0, here.y < 3 ? 1 : (here.y > 8 ? -1 : between(-1, 1))};
        const sim::Entity* deck = world.find("deck");
        if (deck == nullptr || distance(here, deck->pose.position) < 12) return {between(-1, 1), between(-1, 1)};
        const Vec3 inwards = inverse(yaw_rotation(yaw_)) * normalized(deck->pose.position - here);
        return {inwards.x, -inwards.z};
    }

    const Activity& activity_;
    client::Client& client_;
    std::mt19937_64 random_;
    int frame_ = 0;
    Vec2 steer_;
    double yaw_ = 0;
};

}  // namespace

client::LinkConditions bad_network(std::uint64_t seed) {
    using std::chrono::milliseconds;
    return {.delay = milliseconds(75), .jitter = milliseconds(20), .loss = 0.05, .seed = seed};
}

client::ClientOptions predicting() {
    return {.predictor = client::make_predictor()};
}

double percentile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(samples.size()))) - 1);
}

std::vector<Activity> activities() {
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

TrialResult play_trial(const Activity& activity, double seconds, std::uint64_t seed) {
    VirtualNetwork network(world_from(activity.world));
    Guest& ada = network.add("ada", bad_network(seed), predicting());
    if (activity.flies) ada.client->ride();
    network.run(3);

    const sim::Entity& body = network.entity(activity.flies ? "craft" : "ada");
    std::map<Tick, Vec3> truth;
    std::vector<std::pair<double, Vec3>> drawn;
    TrialResult result;
    Hands hands(activity, *ada.client, seed);
    std::uint64_t corrections = ada.client->stats().corrections;
    network.after_tick = [&] {
        if (!truth.empty()) result.travelled += distance(truth.rbegin()->second, body.pose.position);
        truth[network.world().tick()] = body.pose.position;
    };
    ada.before_update = [&] { hands.play(network.world()); };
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
    result.refusals = ada.count(&v1::ServerMessage::has_refusal);
    return result;
}

int slowest_response(double frame_rate, int presses) {
    VirtualNetwork network(world_from(ground_toml()));
    Guest& ada = network.add("ada", bad_network(), predicting());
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
    Guest& ada = network.add("ada", bad_network(seed), predicting());
    const Guest& bob = network.add("bob");
    network.run(3);
    ada.route.cut = true;
    if (address_changes) ++ada.route.address;
    for (int turn = 0; turn < 2; ++turn) {
        bob.client->ride();
        network.run(0.5);
        bob.client->dismount();
        network.run(1);
    }
    ada.route.cut = false;

    const Time restored = network.now();
    const int events = bob.count(&v1::ServerMessage::has_event);
    network.run_until(
        [&] { return agrees(ada, network.world()) && ada.count(&v1::ServerMessage::has_event) >= events; }, 10);
    const double seconds = to_seconds(network.now() - restored);
    network.run(3);
    return {seconds, events, ada.count(&v1::ServerMessage::has_event)};
}

}  // namespace helipad::testing
