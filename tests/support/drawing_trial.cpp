#include "tests/support/drawing_trial.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "tests/sim/levels.hpp"
#include "tests/support/prediction_trial.hpp"

namespace helipad::testing {
namespace {

using Play = DrawingScenario::Play;
using sim::EntityDef;

constexpr Vec3 cruising{6, 0, 0};

EntityDef scripted(EntityDef def, const std::string& each_tick) {
    def.script = std::make_shared<const sim::ScriptDef>(
        sim::ScriptDef{def.name + ".js", "$.onUpdate(() => { const t = helipad.time; " + each_tick + " });"});
    return def;
}

// A crate that a script pulls towards a point, which is an expression in the time `t`.
EntityDef hanging_crate(Vec3 start, const std::string& point) {
    return scripted(scenes::crate("crate", start),
                    "$.useGravity = false; $.velocity = " + point + ".sub($.getPosition()).multiplyScalar(10);");
}

// Its bottom goes up and down between 0.3 m and 7.3 m above that height over the entity's origin, 4 m to one side.
EntityDef crate_bobbing_over(const std::string& name, double height = 0.25, double aside = 4) {
    return hanging_crate({0, height + 4, aside},
                         fmt::format("helipad.inspect($.worldItemReference('{}')).position.clone().add("
                                     "new Vector3(0, {} + 3.5 * Math.sin(1.2 * t), {}))",
                                     name, height + 4.3, -aside));
}

EntityDef long_deck(std::string name, double z, double width, Vec3 velocity) {
    EntityDef def = scenes::box(std::move(name), sim::EntityKind::platform, {900, 0.5, width}, {0, -0.25, z});
    def.velocity = velocity;
    return def;
}

// Passes under the origin every 7 s, with its top at `height`.
EntityDef ferry(double height = 0) {
    EntityDef def = scenes::deck();
    def.pose.position += {-21, height, 0};
    return scenes::shuttling(def, {42, 0, 0}, 6);
}

EntityDef scripted_deck() {
    return scripted(scenes::deck(), "$.setPosition(new Vector3(6 * t, -0.25, 0));");
}

// Unless `spawn` says otherwise, the players stand on a rock, out of the way.
sim::WorldDef harbour_of(std::vector<EntityDef> entities, Vec3 spawn = {0, 0, 100}, std::vector<TileLayer> tiles = {}) {
    entities.push_back(scenes::solid("rock", {10, 1, 10}, {0, -0.5, 100}));
    sim::WorldDef def = scenes::world_of(std::move(entities), spawn, std::move(tiles));
    def.interest_radius = 2000;
    for (const EntityDef& entity : def.entities)
        if (entity.script) def.scripts.push_back(entity.script);
    return def;
}

// Two decks 8 m wide that go opposite ways, and a quay, side by side. A crate swings across all three.
DrawingScenario crate_across_decks(std::string name, double gap) {
    const double pitch = 8 + gap;
    return {std::move(name),
            harbour_of({long_deck("deck", -pitch, 8, cruising), long_deck("other", 0, 8, -cruising),
                        scenes::solid("quay", {40, 1, 8}, {0, -0.5, pitch}),
                        hanging_crate({0, 1.5, 0}, fmt::format("new Vector3(0, 1.5, {} * Math.sin(0.4 * t))", pitch))}),
            "crate",
            {"deck", "other"}};
}

class Players {
public:
    Players(VirtualNetwork& network, Play play, std::uint64_t seed, ClientTrace* trace)
        : network_(network),
          play_(play),
          ada_(network.add("ada", bad_network(seed), with_prediction(), trace)),
          bob_(network.add("bob")) {
        if (play == Play::bob_lands || play == Play::bob_lands_with_ada) bob_.ride();
        network.run(1);
        if (play == Play::ada_flies || play == Play::bob_lands_with_ada) ada_.ride();
        network.run(2);
    }

    [[nodiscard]] TestClient& viewer() const { return ada_; }

    void send_inputs() {
        if (play_ == Play::bob_lands || play_ == Play::bob_lands_with_ada) land_and_take_off();
        if (play_ == Play::bob_jumps_across) jump_across();
        if (play_ == Play::ada_jumps && ++frames_ % 100 == 0) ada_.jump();
        if (play_ == Play::ada_flies) {
            ada_.steer({0, network_.entity("craft").pose.position.y < 10 ? 0.4 : 0});
            ada_.look(yaw_rotation(0, -0.1));
        }
    }

private:
    void land_and_take_off() {
        const sim::Entity& craft = network_.entity("craft");
        if (craft.bounds.min.y > 6) direction_ = -1;
        if (craft.bounds.min.y < 0.02 && ++frames_ % 30 == 0) direction_ = 1;
        bob_.steer({0, std::clamp(0.3 * (3 * direction_ - craft.velocity.y), -1.0, 1.0)});
    }

    // The water is from z = -1 to 1.
    void jump_across() {
        const sim::Entity& bob = network_.entity("bob");
        const double ahead = bob.pose.position.z * direction_;
        if (ahead > 6) direction_ = -direction_;
        if (ahead > -2.3 && ahead < -1 && bob.stance == sim::Stance::grounded) bob_.jump();
        bob_.steer({0, -direction_});
    }

    VirtualNetwork& network_;
    Play play_;
    TestClient& ada_;
    TestClient& bob_;
    double direction_ = 1;
    int frames_ = 0;
};

// Where the body is in the world, and against each deck.
struct Positions {
    Vec3 in_world;
    std::vector<Vec3> on_decks;
    double below_origin = 0;  // how far down it reaches
    double half_width = 0;
};

struct DrawnFrame {
    double tick;
    Positions positions;
};

template <typename PoseOf>
Positions positions_in(const DrawingScenario& scenario, const PoseOf& pose_of) {
    Positions positions{pose_of(scenario.body).position};
    for (const std::string& deck : scenario.decks)
        positions.on_decks.push_back(inverse(pose_of(deck)) * positions.in_world);
    return positions;
}

std::vector<double> jolts_in(const std::vector<std::vector<Vec3>>& errors) {
    std::vector<double> jolts;
    for (std::size_t i = 2; i < errors.size(); ++i) {
        double& jolt = jolts.emplace_back(std::numeric_limits<double>::max());
        for (std::size_t against = 0; against < errors[i].size(); ++against)
            jolt = std::min(jolt, length(errors[i][against] - errors[i - 1][against] * 2 + errors[i - 2][against]));
    }
    return jolts;
}

DrawingResult judge(const std::vector<DrawnFrame>& frames, const std::map<Tick, Positions>& truth,
                    const std::vector<Vec3>& deck_sizes) {
    constexpr int settling_frames = 30;
    DrawingResult result;
    std::vector<int> frames_over(deck_sizes.size());
    std::vector<int> frames_wholly_over(deck_sizes.size());
    std::vector<std::vector<Vec3>> errors;  // for each frame: in the world, and against each deck
    for (const auto& [tick, drawn] : frames) {
        const auto before = truth.find(static_cast<Tick>(tick));
        if (before == truth.end() || std::next(before) == truth.end()) continue;
        const Positions& from = before->second;
        const Positions& to = std::next(before)->second;
        const double fraction = tick - std::floor(tick);
        errors.push_back({drawn.in_world - lerp(from.in_world, to.in_world, fraction)});
        result.world_errors.push_back(length(errors.back().front()));
        for (std::size_t deck = 0; deck < deck_sizes.size(); ++deck) {
            const Vec3 half = deck_sizes[deck] / 2;
            const Vec3 real = lerp(from.on_decks[deck], to.on_decks[deck], fraction);
            const Vec3 error = errors.back().emplace_back(drawn.on_decks[deck] - real);
            const double gap = real.y - from.below_origin - half.y;
            const double inside = std::min(half.x - std::abs(real.x), half.z - std::abs(real.z));
            const bool over = inside >= 0 && real.y > 0 && gap <= 2;
            frames_wholly_over[deck] = over && inside >= from.half_width ? frames_wholly_over[deck] + 1 : 0;
            frames_over[deck] = over ? frames_over[deck] + 1 : 0;
            if (!over) continue;
            if (frames_over[deck] == 1) ++result.approaches;
            if (frames_wholly_over[deck] > settling_frames) result.settled_deck_errors.push_back(length(error));
            result.deck_errors.push_back(length(error));
            result.sinking.push_back(std::max(0.0, -error.y - std::max(gap, 0.0)));
        }
    }
    result.jolts = jolts_in(errors);
    return result;
}

}  // namespace

std::vector<DrawingScenario> over_deck_scenarios() {
    const EntityDef sliding = scenes::deck(cruising);
    const EntityDef bobbing = crate_bobbing_over("deck");
    const EntityDef thrown = scripted(scenes::crate("crate", {0, 0.5, 0}, cruising),
                                      "if (helipad.tick % 200 === 0) $.velocity = new Vector3(6, 11.5, 0);");
    EntityDef hull = sliding;
    hull.name = "hull";
    hull.shape.size = {2, 0.5, 2};
    EntityDef mesh = sliding;
    mesh.shape = mesh_shape(scenes::sheet(16, 16, [](double i, double j) { return Vec3{i - 8, 0, j - 8}; }));
    const auto container = [](std::string name, double y) {
        EntityDef def = scenes::crate(std::move(name), {0, y, 0}, cruising);
        def.shape.size = {5, 2, 5};
        return def;
    };
    const EntityDef runway = long_deck("deck", 0, 60, cruising);
    const EntityDef craft = scenes::helicopter("craft", {3, 0.75, 0});
    const EntityDef quay = scenes::solid("quay", {900, 1, 10}, {0, -0.5, -6});
    return {
        {"hanging, sliding deck", harbour_of({sliding, bobbing})},
        {"hanging, turning deck", harbour_of({scenes::deck({}, {0, 0.8, 0}), bobbing})},
        {"hanging, rising deck", harbour_of({scenes::deck({0, 3, 0}), crate_bobbing_over("deck", 0.55)})},
        {"hanging, reversing deck", harbour_of({scenes::shuttling(scenes::deck(), {16, 0, 0}, 6), bobbing})},
        {"hanging, circling deck", harbour_of({scenes::circling(scenes::deck(), 12, 6), bobbing})},
        {"hanging, deck of parts",
         harbour_of({hull, scenes::part("deck", "hull", {6, 0.5, 5}, {0, 0, 4}), crate_bobbing_over("hull")})},
        {"hanging, mesh deck", harbour_of({mesh, bobbing})},
        {"hanging, scripted deck", harbour_of({scripted_deck(), bobbing})},
        {"hanging over a stack",
         harbour_of({sliding, container("lower", 1), container("upper", 3), crate_bobbing_over("upper", 1, 0)}),
         "crate",
         {"upper"}},
        {"still, deck passes", harbour_of({ferry(), hanging_crate({0, 1, 0}, "new Vector3(0, 1, 0)")})},
        {"thrown and falling", harbour_of({runway, thrown})},
        crate_across_decks("from deck to deck", 4),
        {"another's helicopter", harbour_of({runway, craft}, {}), "craft", {"deck"}, Play::bob_lands},
        {"as a passenger", harbour_of({runway, craft}, {}), "craft", {"deck"}, Play::bob_lands_with_ada},
        {"another jumps on and off",
         harbour_of({long_deck("deck", 6, 10, cruising), quay}, {0, 0, -6}),
         "bob",
         {"deck"},
         Play::bob_jumps_across},
        {"over one's own vehicle",
         harbour_of({scenes::ground(), craft, crate_bobbing_over("craft", 1.3, 0)}, {}),
         "crate",
         {"craft"},
         Play::ada_flies},
        {"own jump, scripted deck", harbour_of({scripted_deck()}, {2, 0, 0}), "ada", {"deck"}, Play::ada_jumps},
    };
}

std::vector<DrawingScenario> over_ground_scenarios() {
    const EntityDef bridge = scenes::solid("bridge", {3, 0.2, 30}, {0, -0.1, 0});
    const EntityDef quay = scenes::solid("quay", {60, 3, 10}, {0, -1.5, 13.1});
    const EntityDef resting = scenes::crate("crate", {0, 0.5, 0});
    const auto hovering = [](double z) {
        return hanging_crate({0, 1, z}, fmt::format("new Vector3(0, 1.3 + 0.6 * Math.sin(2 * t), {})", -z));
    };
    TileLayer tiles = scenes::side_view({"####"});
    tiles.offset.x = -32;
    EntityDef mob = ferry(0.6);
    mob.kind = sim::EntityKind::mob;
    return {
        {"resting on a bridge", harbour_of({ferry(-0.5), bridge, resting})},
        {"hovering over a bridge", harbour_of({ferry(-0.3), bridge, hovering(0)})},
        {"on a bridge of tiles", harbour_of({ferry(-1.2), resting}, {0, 0, 100}, {tiles})},
        {"stacked on a bridge",
         harbour_of({ferry(-0.3), bridge, scenes::crate("lower", {0, 0.5, 0}), scenes::crate("crate", {0, 1.5, 0})})},
        {"overhanging the quay", harbour_of({ferry(-0.03), quay, scenes::crate("crate", {0, 0.5, 8.25})})},
        {"hovering over the quay", harbour_of({ferry(), quay, hovering(9)})},
        {"a player on a bridge", harbour_of({ferry(-0.5), bridge}, {}), "bob"},
        {"a mob passes beneath", harbour_of({mob, scenes::ground(), hovering(0)})},
    };
}

DrawingScenario abutting_decks_scenario() {
    return crate_across_decks("across abutting decks", 0);
}

DrawingResult drawing_trial(const DrawingScenario& scenario, double seconds, std::uint64_t seed, ClientTrace* trace) {
    VirtualNetwork network(scenario.world);
    Players players(network, scenario.play, seed, trace);
    TestClient& ada = players.viewer();
    std::map<Tick, Positions> truth;
    std::vector<DrawnFrame> frames;
    network.after_tick = [&] {
        const sim::Entity& body = network.entity(scenario.body);
        Positions& positions = truth[network.world().tick()] =
            positions_in(scenario, [&](const std::string& name) { return network.entity(name).pose; });
        positions.below_origin = body.pose.position.y - body.bounds.min.y;
        positions.half_width = (body.bounds.max.z - body.bounds.min.z) / 2;
    };
    ada.before_update = [&] { players.send_inputs(); };
    ada.after_update = [&] {
        const client::Scene scene = ada.client->scene();
        const auto drawn_pose = [&](const std::string& name) {
            return scene.find(static_cast<std::uint32_t>(network.entity(name).id))->pose;
        };
        frames.push_back({scenario.body == "ada" ? scene.tick : scene.view_tick, positions_in(scenario, drawn_pose)});
    };
    network.run(seconds);

    std::vector<Vec3> deck_sizes(scenario.decks.size());
    std::ranges::transform(scenario.decks, deck_sizes.begin(),
                           [&](const std::string& name) { return network.entity(name).def->shape.size; });
    return judge(frames, truth, deck_sizes);
}

}  // namespace helipad::testing
