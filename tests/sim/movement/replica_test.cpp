#include "core/movement/replica.hpp"

#include <map>

#include "server/sim/physics/convex_hull.hpp"
#include "tests/sim/levels.hpp"
#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(replicas)

namespace {

double as_float(double value) {
    return static_cast<float>(value);
}

Vec3 as_floats(Vec3 v) {
    return {as_float(v.x), as_float(v.y), as_float(v.z)};
}

MovementState as_floats(MovementState state) {
    state.position = as_floats(state.position);
    state.momentum = as_floats(state.momentum);
    state.yaw = as_float(state.yaw);
    if (state.body) {
        auto& [pose, velocity, spin, lift, carrier, grace, weightless, tether] = *state.body;
        for (Vec3* v : {&pose.position, &velocity, &spin, &lift}) *v = as_floats(*v);
        for (double* part : {&pose.rotation.x, &pose.rotation.y, &pose.rotation.z, &pose.rotation.w})
            *part = as_float(*part);
    }
    return state;
}

void copy_to_replica(const World& world, Replica& replica) {
    for (const Entity* entity : world.entities())
        if (entity->parent == EntityId::none) replica.add(entity->id, *entity->def, entity->motion);
    for (const Entity* entity : world.entities())
        if (entity->parent != EntityId::none) replica.add_part(entity->id, *entity->def, entity->parent);
    for (TileLayer layer : world.def().tile_layers) {
        const auto chunks = std::exchange(layer.chunks, {});
        replica.set_layer(layer);
        for (const auto& [chunk, cells] : chunks) replica.set_chunk(layer.name, chunk, cells);
    }
}

// What the player holds from a tick on, and whether it jumps then.
struct PlayerInput {
    Vec2 steer;
    Quat camera;
    bool jump = false;
};
using InputTimeline = std::map<Tick, PlayerInput>;

PlayerInput input_at(const InputTimeline& inputs, Tick tick) {
    auto [since, input] = *std::prev(inputs.upper_bound(tick));
    input.jump = input.jump && since == tick;
    return input;
}

struct RecordedTick {
    MovementState state;
    Pose pose;
    std::vector<std::pair<EntityId, RemoteState>> bodies;
};

std::vector<RecordedTick> record(WorldFixture& game, const InputTimeline& inputs, Tick ticks) {
    std::vector<RecordedTick> history;
    for (Tick tick = 0; tick < ticks; ++tick) {
        history.push_back({as_floats(game.world.movement_state(game.id)), game.ada().pose});
        for (const Entity* entity : game.world.entities()) {
            if (entity->def->kind != EntityKind::crate) continue;
            history.back().bodies.emplace_back(entity->id,
                                               RemoteState{tick, entity->pose, entity->own_velocity, entity->carrier});
        }
        const PlayerInput input = input_at(inputs, tick);
        game.world.steer(game.id, {input.steer});
        game.world.look(game.id, input.camera);
        if (input.jump) game.world.jump(game.id);
        game.world.step();
    }
    return history;
}

// The furthest that one replica, restored to each tick in turn, gets from the world in the 20 ticks after. Sorted.
std::vector<double> replay_errors(WorldFixture& game, const InputTimeline& inputs, Tick ticks) {
    Replica replica(game.world.def().tick_rate, game.world.def().gravity, game.world.def().character);
    copy_to_replica(game.world, replica);
    const std::vector<RecordedTick> history = record(game, inputs, ticks);
    std::vector<double> errors;
    for (Tick from = 0; from + 20 < ticks; ++from) {
        const RecordedTick& start = history[static_cast<std::size_t>(from)];
        for (const auto& [id, remote_state] : start.bodies) replica.set_remote_state(id, remote_state);
        BOOST_TEST_REQUIRE(replica.restore(from, game.id, start.state));
        double& worst = errors.emplace_back();
        while (replica.tick() < from + 20) {
            const PlayerInput input = input_at(inputs, replica.tick());
            replica.steer({input.steer});
            replica.look(input.camera);
            if (input.jump) replica.jump();
            replica.step();
            const Pose& truth = history[static_cast<std::size_t>(replica.tick())].pose;
            const Pose& guess = replica.character()->pose;
            worst = std::max(
                {worst, distance(guess.position, truth.position), angle_between(guess.rotation, truth.rotation)});
        }
    }
    std::ranges::sort(errors);
    BOOST_TEST_MESSAGE("median error " << errors[errors.size() / 2] << ", worst " << errors.back());
    return errors;
}

double worst_on_foot(WorldDef def, const InputTimeline& inputs, Tick ticks = 300) {
    WorldFixture game(std::move(def));
    return replay_errors(game, inputs, ticks).back();
}

double worst_in_flight(WorldDef def, const InputTimeline& inputs, Tick ticks) {
    WorldFixture game(std::move(def));
    BOOST_TEST_REQUIRE((game.world.ride(game.id, {}) == RideResult::boarded));
    return replay_errors(game, inputs, ticks).back();
}

// The error that 99% of replays keep to, while "craft" drops from where it is, takes off, and lands adrift.
double landing_error(WorldDef def) {
    const InputTimeline inputs{{0, {{0, -0.5}}},
                               {120, {{0.2, 1}}},
                               {165, {{0.2, -0.7}, yaw_rotation(0.3, -0.1)}},
                               {230, {{0, -0.7}, yaw_rotation(0.3)}}};
    WorldFixture game(std::move(def));
    BOOST_TEST_REQUIRE((game.world.ride(game.id, {}) == RideResult::boarded));
    const std::vector<double> errors = replay_errors(game, inputs, 480);
    BOOST_TEST(std::abs(game["craft"].own_velocity.y) < 0.5);
    BOOST_TEST_MESSAGE("99%: " << errors[errors.size() * 99 / 100]);
    return errors[errors.size() * 99 / 100];
}

EntityDef shaped(EntityDef def, Shape shape) {
    def.shape = std::move(shape);
    return def;
}

// A box with a narrower top, whose origin is off its centre.
Shape tapered_hull(Vec3 half) {
    std::vector<Vec3> points;
    for (const double x : {-half.x, half.x}) {
        for (const double z : {-half.z, half.z}) {
            points.push_back({x, -half.y, z});
            points.push_back({0.7 * x, half.y, 0.6 * z + 0.3});
        }
    }
    return convex_hull(points).value();
}

InputTimeline mixed_inputs() {
    return {{0, {}},   {10, {{0.3, 0.7}}},           {45, {{-0.5, 0}, yaw_rotation(1), true}},
            {130, {}}, {170, {{0, -0.4}, {}, true}}, {250, {{0.4, 0.1}}}};
}

}  // namespace

BOOST_AUTO_TEST_CASE(walking_jumping_and_steps) {
    const WorldDef def =
        world_of({ground(), solid("step", {9, 0.3, 2}, {0, 0.15, -2.02}), solid("wall", {9, 3, 1}, {0, 1.5, -4})});
    BOOST_TEST(worst_on_foot(def, mixed_inputs()) < 1e-3);
}

BOOST_AUTO_TEST_CASE(slopes_and_sliding) {
    BOOST_TEST(worst_on_foot(world_of({ground(), ramp(0.5, {0, 0, -1})}), mixed_inputs()) < 1e-3);
    BOOST_TEST(worst_on_foot(world_of({ground(), ramp(1.1, {0, 0, 3})}, {0, 8, 0}), mixed_inputs()) < 1e-3);
}

BOOST_AUTO_TEST_CASE(ladders) {
    const InputTimeline inputs{{0, {{0, 0.97}}}, {50, {{0, -0.6}}}, {70, {{0, 0.97}, {}, true}}};
    BOOST_TEST(worst_on_foot(world_of(ladder_wall(EntityKind::solid)), inputs) < 1e-3);
    TileLayer layer = tiles(PlaneKind::floor, {"#", "#", "#", "#", "#", "#", "H"});
    layer.depth = 5;
    BOOST_TEST(worst_on_foot(world_of({ground()}, {0.5, 0, 9}, {layer}), inputs) < 1e-3);
}

BOOST_AUTO_TEST_CASE(decks_that_slide_turn_and_reverse) {
    for (const EntityDef& moving : {deck({100, 0, 0}), deck({3, 0, 1}, {0, 0.7, 0}), shuttling(deck(), {0, 2, 0}, 2.4),
                                    shuttling(deck(), {3, -2, 1}, 3), circling(deck(), 15, 5)}) {
        BOOST_TEST(worst_on_foot(world_of({moving, part("cabin", "deck", {6, 3, 1}, {0, 1.75, -2})}), mixed_inputs()) <
                   1e-3);
    }
}

BOOST_AUTO_TEST_CASE(standing_on_a_crate_that_rides_a_deck) {
    const WorldDef def = world_of({deck({3, 0, 0}), crate("crate", {0, 0.5, 0}, {3, 0, 0})}, {0, 1, 0});
    BOOST_TEST(worst_on_foot(def, {{0, {}}, {60, {{}, {}, true}}, {200, {{0, 1}}}}) < 3e-3);
}

BOOST_AUTO_TEST_CASE(flying) {
    const InputTimeline inputs{
        {0, {{0, 1}}}, {90, {{0, 0.3}, yaw_rotation(1, -0.4)}}, {200, {{0, -0.5}, yaw_rotation(-2, 0.3)}}};
    BOOST_TEST(worst_in_flight(world_of({helicopter("craft", {0, 200, 0})}, {3, 200, 0}), inputs, 400) < 1e-3);
}

BOOST_AUTO_TEST_CASE(taking_off_from_a_deck_and_landing_on_it) {
    const InputTimeline inputs{{0, {}}, {150, {{0, 1}}}, {190, {{0, -0.8}}}};
    for (const EntityDef& ship :
         {deck(), deck({4, 0, 0}), deck({2, 0, 0}, {0, 0.1, 0}), shuttling(deck(), {0, 2, 0}, 1)}) {
        BOOST_TEST(worst_in_flight(world_of({ship, helicopter("craft", {0, 0.75, 0})}, {3, 0, 0}), inputs, 480) < 5e-3);
    }
}

BOOST_AUTO_TEST_CASE(landing_a_vehicle_of_any_shape) {
    const EntityDef craft = helicopter("craft", {0, 1.5, 0});
    const Shape hull = tapered_hull({1, 0.75, 2.5});
    for (const Shape& shape : {craft.shape, hull, mesh_shape(*hull.mesh), Shape{.type = ShapeType::sphere, .radius = 1},
                               Shape{.type = ShapeType::capsule, .radius = 1, .height = 2.5},
                               Shape{.type = ShapeType::cylinder, .radius = 1.5, .height = 1}}) {
        BOOST_TEST(landing_error(world_of({ground(), shaped(craft, shape)}, {3, 0, 0})) < 0.05);
    }
    const auto skid = [](std::string name, double x) {
        return part(std::move(name), "craft", {0.2, 0.2, 4}, {x, -1, 0});
    };
    BOOST_TEST(landing_error(world_of({ground(), craft, skid("left", -1), skid("right", 1)}, {3, 0, 0})) < 0.05);
}

BOOST_AUTO_TEST_CASE(landing_on_any_shape) {
    const EntityDef craft = helicopter("craft", {0, 1.5, 0});
    const auto pad = [](Shape shape, double depth) {
        return shaped(solid("pad", {}, {0, -depth, 0}), std::move(shape));
    };
    EntityDef lying = pad({.type = ShapeType::capsule, .radius = 30, .height = 90}, 30);
    lying.pose.rotation = yaw_rotation(0, pi / 2);
    EntityDef one_way = ground();
    one_way.one_way = true;
    EntityDef slippery = deck({1, 0, 0});
    slippery.carries = false;
    for (const EntityDef& floor :
         {pad({.type = ShapeType::sphere, .radius = 40}, 40), lying,
          pad({.type = ShapeType::cylinder, .radius = 15}, 1), pad(tapered_hull({20, 1, 20}), 1), hills(),
          profile({{-9, 0}, {-1, 0}, {0.5, 0}, {2, 0}, {9, 0}}), one_way, slippery}) {
        BOOST_TEST(landing_error(world_of({floor, craft}, {3, 1, 0})) < 0.05);
    }
    const TileLayer floor = tiles(PlaneKind::floor, std::vector(24, std::string(24, '#')), {-12, -12});
    BOOST_TEST(landing_error(world_of({helicopter("craft", {0, 2.5, 0})}, {3, 1, 0}, {floor})) < 0.05);
}

BOOST_AUTO_TEST_CASE(landing_in_a_side_scroller) {
    for (const double yaw : {0.0, 0.4}) {
        for (const char tile : {'#', 'T', '='}) {
            TileLayer layer = side_view({std::string(48, tile)});
            layer.plane.yaw = yaw;
            EntityDef craft = box("craft", EntityKind::helicopter, {3, 1.5, 2}, layer.plane.to_world({240, -24}));
            craft.pose.rotation = yaw_rotation(yaw);
            craft.seats = {Vec3{}};
            craft.helicopter = helicopter("", {}).helicopter;
            craft.mass = 800;
            craft.plane = layer.plane;
            BOOST_TEST(landing_error(side_scroller(layer, layer.plane.to_world({192, 0}), {craft})) < 0.05);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_state_that_names_something_unknown_is_not_restored) {
    Replica replica(60, -g, {});
    replica.step();
    BOOST_TEST(!replica.restore(5, EntityId{9}, {.carrier = EntityId{1}}));
    replica.add(EntityId{1}, helicopter("craft", {}));
    BOOST_TEST(!replica.restore(5, EntityId{9}, {.stance = Stance::seated, .vehicle = EntityId{1}, .seat = 2}));
    BOOST_TEST(!replica.restore(5, EntityId{1}, {}));
    BOOST_TEST(replica.character() == nullptr);
    BOOST_TEST(replica.tick() == 0);
}

BOOST_AUTO_TEST_CASE(entities_can_be_replaced_and_removed_under_the_player) {
    constexpr EntityId hull{1};
    constexpr EntityId roof{2};
    Replica replica(60, -g, {});
    replica.add(hull, deck());
    replica.add_part(roof, part("roof", "deck", {4, 0.5, 4}, {0, 2, 0}), hull);
    BOOST_TEST_REQUIRE(replica.restore(0, EntityId{9}, {.stance = Stance::grounded, .position = {0, 2, 0}}));

    replica.add(hull, deck(), Motion{.start = deck().pose, .velocity = {1, 0, 0}});
    for (int tick = 0; tick < 61; ++tick) replica.step();
    BOOST_TEST(near(replica.character()->pose.position, {1, 2, 0}, 1e-6));

    replica.remove(hull);
    BOOST_TEST(replica.find(roof) == nullptr);
    for (int tick = 0; tick < 30; ++tick) replica.step();
    BOOST_TEST((replica.movement_state().stance == Stance::airborne));
}

BOOST_AUTO_TEST_CASE(slopes_one_way_floors_and_a_ladder_in_a_side_scroller) {
    EntityDef lift = tracked(solid("lift", {3, 0.2, 2}, {3, -0.5, 0}), {1, 3, 0}, 2);
    lift.one_way = true;
    const TileLayer layer = side_view({"..............H.", "....../\\.====.H.", "################"});
    const InputTimeline inputs{{0, {}},
                               {70, {{0, -1}, {}, true}},
                               {120, {{0.93, 0}}},
                               {215, {{}, {}, true}},
                               {290, {{0, -1}, {}, true}},
                               {330, {{0.93, 0}}},
                               {378, {{0, 0.9}}},
                               {440, {{0, -0.8}}},
                               {460, {{-1, 0}, {}, true}}};
    BOOST_TEST(worst_on_foot(side_scroller(layer, {3.2, 0, 0}, {lift}), inputs, 560) < 1e-3);
}

BOOST_AUTO_TEST_CASE(on_hills_of_triangles) {
    BOOST_TEST(worst_on_foot(world_of({hills()}, {0.3, 1, 0.2}), mixed_inputs()) < 1e-3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
