#include "tests/support/prediction_trial.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <random>

#include "client_sample/library/prediction.hpp"
#include "tests/support/matches_server.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

using Activity = PredictionScenario::Activity;

struct FrameInput {
    std::optional<Vec2> steer;
    std::optional<Quat> look;
    bool jump = false;
    bool ride = false;
    std::vector<std::pair<std::string, bool>> buttons;
};

void give_input(const TestClient& client, const FrameInput& input) {
    if (input.steer) client.steer(*input.steer);
    if (input.look) client.look(*input.look);
    if (input.jump) client.jump();
    if (input.ride) client.ride();
    for (const auto& [button, down] : input.buttons) client.hold(button, down);
}

class RandomInputs {
public:
    RandomInputs(Activity activity, std::uint64_t seed) : activity_(activity), random_(seed) {}

    FrameInput next(const sim::World& world) {
        constexpr double changes_a_frame = 0.04;
        FrameInput input = next_move(world);
        if (world.def().controller_files.empty()) return input;
        for (const std::string& button : world.def().buttons)
            if (between(0, 1) < changes_a_frame) input.buttons.emplace_back(button, between(0, 1) < 0.35);
        return input;
    }

    [[nodiscard]] int landings() const { return landings_; }

private:
    FrameInput next_move(const sim::World& world) {
        constexpr double changes_a_frame = 0.05;
        constexpr double jumps_a_frame = 0.008;
        ++frame_;
        if (activity_ == Activity::land) return fly_circuit(world);
        if (between(0, 1) < changes_a_frame) steer_ = next_steer(world);
        if (activity_ == Activity::climb || activity_ == Activity::drive) return {steer_};
        yaw_ += 0.012 * std::sin(frame_ / 97.0);
        if (activity_ == Activity::fly) return {steer_, yaw_rotation(yaw_, 0.3 * std::sin(frame_ / 130.0))};
        const bool jumps = activity_ == Activity::jump_on_and_off ? is_at_edge(world) : between(0, 1) < jumps_a_frame;
        return {steer_, yaw_rotation(yaw_), jumps};
    }

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

    // It leans towards a spot on the deck, and so comes down tilted, turning and drifting.
    FrameInput fly_circuit(const sim::World& world) {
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
        FrameInput input;
        if (frame_ % 10 == 0) input.steer = Vec2{0, std::clamp(0.3 * (climb_rate_ - velocity.y), -1.0, 1.0)};
        const Vec3 lean = horizontal((spot - craft.pose.position) * 0.005 - velocity * 0.02);
        yaw_ += 0.006 * std::sin(frame_ / 97.0);
        input.look = rotation_from_vector(cross(up_axis, normalized(lean)) * std::min(length(lean), steepest)) *
                     yaw_rotation(yaw_);
        return input;
    }

    // The deck is a disc. The player makes for its middle from outside, and then for the ground beyond it.
    bool is_at_edge(const sim::World& world) {
        const sim::Entity& ada = *world.find("ada");
        const sim::Entity& deck = *world.find("deck");
        const double outside = length(horizontal(ada.pose.position - deck.pose.position)) - deck.def->shape.radius;
        if (ada.stance != sim::Stance::grounded) return false;
        const bool aboard = ada.carrier == deck.id;
        if (aboard || outside > 3) leaving_ = aboard;
        return aboard ? outside > -2.5 : !leaving_ && outside < 3;
    }

    Vec2 next_steer(const sim::World& world) {
        const Vec3 here = world.find("ada")->pose.position;
        if (activity_ == Activity::fly) return {0, here.y < 20 ? between(0, 1) : between(-1, 1)};
        if (activity_ == Activity::climb) return {0, here.y < 3 ? 1 : (here.y > 8 ? -1 : between(-1, 1))};
        if (activity_ == Activity::drive) return {between(-1, 1), between(-0.5, 1)};
        if (activity_ == Activity::side_scroll) return next_side_steer(here.x);
        const sim::Entity* deck = world.find("deck");
        const bool roams = deck == nullptr || (activity_ == Activity::walk && distance(here, deck->pose.position) < 12);
        if (roams) return {between(-1, 1), between(-1, 1)};
        const Vec3 inwards = inverse(yaw_rotation(yaw_)) * normalized(deck->pose.position - here);
        return Vec2{inwards.x, -inwards.z} * (leaving_ ? -1 : 1);
    }

    // It runs from end to end, and goes up any ladder more often than down.
    Vec2 next_side_steer(double x) {
        if (x < 3 || x > 19) leaving_ = x > 19;
        return {between(-0.2, 1) * (leaving_ ? -1 : 1), between(-0.8, 1)};
    }

    Activity activity_;
    std::mt19937_64 random_;
    int frame_ = 0;
    Vec2 steer_;
    double yaw_ = 0;
    double climb_rate_ = 2;
    int grounded_frames_ = 0;
    int landings_ = 0;
    bool leaving_ = false;
};

// Notes what a body does, tick by tick.
class MovementLog {
public:
    MovementLog(const sim::Entity& body, TrialResult& result) : body_(body), result_(result), last_footing_(body) {
        result.range = {body.pose.position, body.pose.position};
    }

    void add_tick() {
        const Vec3 position = body_.pose.position;
        result_.range = merged(result_.range, {position, position});
        if (body_.stance == sim::Stance::climbing) ++result_.ticks_climbing;
        if (body_.stance == sim::Stance::airborne) {
            rise_ = std::max(rise_, position.y - last_footing_.pose.position.y);
            return;
        }
        result_.top_speed = std::max(result_.top_speed, length(horizontal(body_.own_velocity)));
        result_.highest_jump = std::max(result_.highest_jump, rise_);
        if (std::exchange(rise_, 0) > 1 && body_.carrier != last_footing_.carrier)
            ++(body_.carrier != sim::EntityId::none ? result_.jumps_onto_deck : result_.jumps_off_deck);
        last_footing_ = body_;
    }

private:
    const sim::Entity& body_;
    TrialResult& result_;
    sim::Entity last_footing_;
    double rise_ = 0;
};

// A corridor 22 m long with slopes, one-way ledges, a ladder and a one-way lift.
std::string side_scroller_toml(const std::string& character = "[character]\n") {
    return character + R"(plane = "side"
[[plane]]
name = "side"
kind = "wall"
origin = [0, 7, 0]
pixels_per_meter = 16
[[tile_layer]]
name = "level"
plane = "side"
depth = 3
rows = ['#....................#', '#....................#', '#....................#', '#....................#',
        '#....................#', '#...........=HH=.....#', '#...===./#\..HH......#', '######################']
legend."#" = { solid = true }
legend."=" = { one_way = true }
legend."H" = { climbable = true }
legend."/" = { polygon = [[0, 16], [16, 0], [16, 16]] }
legend.'\' = { polygon = [[0, 0], [16, 16], [0, 16]] }
[[path]]
name = "shaft"
points = [{ position = [18, 0.1, 0] }, { position = [18, 2.5, 0] }]
)" +
           entity_toml("lift", "platform", "[2, 0.2, 3]", "[0, 0, 0]",
                       "one_way = true\nfollow = { path = 'shaft', speed = 1.5, ping_pong = true }") +
           spawn_toml("[2, 0, 0]");
}

// A disc, too high to step onto, that turns as it goes to and fro over the ground.
std::string carousel_toml() {
    return ground_toml() + R"([[path]]
name = "route"
points = [{ position = [8, 0.3, 0] }, { position = [28, 0.3, 6] }]
[[entity]]
name = "deck"
kind = "platform"
shape = { type = "cylinder", radius = 5, height = 0.6 }
spin = [0, 0.3, 0]
follow = { path = "route", speed = 2, ping_pong = true }
)";
}

// 12 m across, so that the player meets walls and a low beam.
std::string yard_toml() {
    return ground_toml() + entity_toml("north", "solid", "[14, 90, 1]", "[0, 45, -6.5]") +
           entity_toml("south", "solid", "[14, 90, 1]", "[0, 45, 6.5]") +
           entity_toml("west", "solid", "[1, 90, 14]", "[-6.5, 45, 0]") +
           entity_toml("east", "solid", "[1, 90, 14]", "[6.5, 45, 0]") +
           entity_toml("beam", "solid", "[3, 0.5, 12]", "[3, 1.6, 0]");
}

// Low ramps all around, which a car jumps off.
std::string ramps_toml() {
    std::string toml = ground_toml();
    for (int index = 0; index < 100; ++index) {
        toml += entity_toml(fmt::format("ramp-{}", index), "solid", "[8, 0.4, 8]",
                            fmt::format("[{}, -0.1, {}]", index % 10 * 20 - 90, index / 10 * 20 - 90),
                            "rotation = [0.03, 0, 0, 1]");
    }
    return toml;
}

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

sim::WorldDef PredictionScenario::world_def() const {
    sim::WorldDef def = world_from(world);
    if (script.empty()) return def;
    def.script = std::make_shared<const sim::ScriptDef>(sim::ScriptDef{"world.js", script});
    def.scripts.push_back(def.script);
    return def;
}

std::vector<PredictionScenario> prediction_scenarios() {
    const std::string shuttle =
        "[[path]]\nname = 'route'\npoints = [{ position = [0, 0, 0] }, { position = [20, 6, 5] }]\n";
    return {
        {"walking", ground_toml()},
        {"on a sliding deck", deck_toml("velocity = [4, 0, 1]")},
        {"on a turning deck", deck_toml("spin = [0, 0.4, 0]")},
        {"on a reversing deck", shuttle + deck_toml("follow = { path = 'route', speed = 3, ping_pong = true }")},
        {"on a ladder", ground_toml() + ladder_toml(), Activity::climb},
        {"on and off a deck", carousel_toml(), Activity::jump_on_and_off},
        {"in a side-scroller", side_scroller_toml(), Activity::side_scroll},
        {"at scripted speeds", ground_toml(), Activity::walk,
         "helipad.onJoin((p) => { p.setMoveSpeedRate(1.7); p.setJumpSpeedRate(1.3); p.setGravity(-6.1); });"},
        {"frozen on a deck", deck_toml("velocity = [4, 0, 1]"), Activity::walk,
         "helipad.onJoin((p) => { p.setMoveSpeedRate(0); p.setJumpSpeedRate(0); });"},
        {"on a conveyor",
         entity_toml("belt", "solid", "[900, 1, 900]", "[0, -0.5, 0]", "surface_velocity = [2, 0, 1]")},
        {"through a wall's layer", "character.collision_mask = 1\n" + ground_toml() +
                                       entity_toml("wall", "solid", "[1, 9, 900]", "[1, 0, 0]", "collision_layer = 2")},
        {"flying", ground_toml() + helicopter_toml(), Activity::fly},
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
    for (PredictionScenario& scenario : scenarios) scenario.activity = Activity::land;
    return scenarios;
}

std::vector<PredictionScenario> load_scenarios() {
    const auto load = [](std::string_view position, int mass, std::string_view anchor) {
        return entity_toml("load", "crate", "[1, 1, 1]", position, fmt::format("mass = {}\ndamping = 0.3", mass)) +
               fmt::format("[[joint]]\nname = 'rope'\ntype = 'rope'\na = 'craft'\nb = 'load'\nanchor_a = {}\n", anchor);
    };
    const std::string slung = ground_toml() + helicopter_toml() + load("[9, 0.5, 0]", 80, "[0, 0, 0]");
    return {
        {"flying with a load", slung, Activity::fly},
        {"flying and winching", slung, Activity::fly,
         "helipad.every(4, () => { helipad.joint('rope').length = helipad.random(3, 9); });"},
        {"towing a load", ground_toml() + car_toml() + load("[3, 0.5, 6]", 20, "[0, 0, 1.9]"), Activity::drive},
    };
}

std::vector<PredictionScenario> controller_scenarios() {
    const std::string platformer = shipped_character_toml("platformer");
    const std::string shooter = shipped_character_toml("shooter");
    const std::string ship = deck_toml("velocity = [4, 0, 1]\nspin = [0, 0.1, 0]");
    return {
        {"platformer, in a yard", platformer + yard_toml()},
        {"platformer, on a deck", platformer + ship},
        {"platformer, side view", side_scroller_toml(platformer), Activity::side_scroll},
        {"shooter, in a yard", shooter + yard_toml()},
        {"shooter, on a deck", shooter + ship},
        {"car, over ramps", ramps_toml() + car_toml(), Activity::drive},
        {"boat", boat_toml(), Activity::drive},
        {"helicopter, flying", ground_toml() + controlled_helicopter_toml(), Activity::fly},
        {"helicopter, landing", deck_toml("velocity = [4, 0, 1]") + controlled_helicopter_toml("[0, 1, 0]"),
         Activity::land},
    };
}

TrialResult prediction_trial(const PredictionScenario& scenario, double seconds, std::uint64_t seed,
                             ClientTrace* trace) {
    VirtualNetwork network(scenario.world_def());
    TestClient& ada = network.add("ada", bad_network(seed), with_prediction(), trace);
    give_input(ada, {.ride = scenario.rides()});
    network.run(3);

    const sim::Entity& body = network.entity(scenario.rides() ? "craft" : "ada");
    std::map<Tick, Vec3> truth;
    std::vector<std::pair<double, Vec3>> drawn;
    TrialResult result;
    RandomInputs inputs(scenario.activity, seed);
    MovementLog movement(body, result);
    std::uint64_t corrections = ada.client->stats().corrections;
    network.after_tick = [&] {
        if (!truth.empty()) result.travelled += distance(truth.rbegin()->second, body.pose.position);
        truth[network.world().tick()] = body.pose.position;
        movement.add_tick();
    };
    ada.before_update = [&] { give_input(ada, inputs.next(network.world())); };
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

std::vector<PredictionScenario> response_scenarios() {
    // Without gravity a helicopter stays in the air, where nothing holds it back.
    return {
        {"on foot", ground_toml()},
        {"in flight", "gravity = 0\n" + helicopter_toml("[2, 2, 0]"), Activity::fly},
        {"platformer", shipped_character_toml("platformer") + ground_toml()},
        {"shooter", shipped_character_toml("shooter") + ground_toml()},
        {"car", ground_toml() + car_toml(), Activity::drive},
        {"boat", boat_toml(), Activity::drive},
        {"helicopter", "gravity = 0\n" + controlled_helicopter_toml("[2, 2, 0]"), Activity::fly},
    };
}

int response_frames(const PredictionScenario& scenario, double frame_rate, std::uint64_t seed, ClientTrace* trace) {
    const sim::WorldDef def = scenario.world_def();
    // Where the player is drawn in each frame, until that differs from `idle`.
    const auto run = [&](const std::vector<Vec3>* idle) {
        VirtualNetwork network(def);
        TestClient& ada = network.add("ada", bad_network(seed), with_prediction(), idle != nullptr ? trace : nullptr);
        ada.frame_rate = frame_rate;
        if (scenario.rides()) ada.ride();
        network.run(3 + 0.003 * static_cast<double>(seed % 100));
        std::vector<Vec3> drawn;
        ada.after_update = [&] { drawn.push_back(ada.client->scene().find(ada.id())->pose.position); };
        if (idle != nullptr) ada.steer({0, 1});
        network.run_until(
            [&] {
                return idle != nullptr && !drawn.empty() && distance(drawn.back(), idle->at(drawn.size() - 1)) > 1e-9;
            },
            0.5);
        return drawn;
    };
    const std::vector<Vec3> idle = run(nullptr);
    return static_cast<int>(run(&idle).size());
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
