#include "core/movement/bodies/character_impacts.hpp"

#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(character_impacts)

namespace {

EntityDef missile(ShapeType type, double mass, Vec3 position, Vec3 velocity) {
    EntityDef def = crate("missile", position, velocity);
    def.shape = {.type = type, .size = {0.4, 0.4, 0.4}, .radius = 0.2};
    def.mass = mass;
    return def;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_light_body_hardly_moves_a_character_wherever_it_strikes) {
    for (const ShapeType type : {ShapeType::sphere, ShapeType::box}) {
        for (const int rate : {20, 60, 144}) {
            for (const double speed : {8.0, 20.0, 100.0}) {
                for (const Vec3 from : {Vec3{0, 1.2, 2}, {0.3, 1.2, 2}, {0, 0.2, 2}, {0, 1.9, 2}, {0.2, 4, 0}}) {
                    BOOST_TEST_INFO_SCOPE(static_cast<int>(type) << " from " << from.x << ", " << from.y << " at "
                                                                 << speed << " m/s and " << rate << " Hz");
                    const Vec3 velocity = (from.z == 0 ? -up_axis : forward_axis) * speed;
                    WorldDef def = world_of({ground(), missile(type, 0.4, from, velocity)});
                    def.tick_rate = rate;
                    WorldFixture game(def);
                    BOOST_TEST(game.max_over(2 * rate, [&] { return std::hypot(game.feet().x, game.feet().z); }) < 0.1);
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_body_and_a_character_share_their_momentum) {
    for (const double mass : {2.0, 20.0, 70.0, 800.0}) {
        BOOST_TEST_INFO_SCOPE(mass << " kg");
        WorldDef def = world_of({missile(ShapeType::sphere, mass, {0, 1, 3}, {0, 0, -10})});
        def.gravity = 0;
        WorldFixture game(def);
        game.run(60);
        const Vec3 shared{0, 0, -10 * mass / (mass + character_mass)};
        BOOST_TEST(near(game.ada().velocity, shared, 0.02));
        BOOST_TEST(near(game["missile"].velocity, shared, 0.02));
    }
}

BOOST_AUTO_TEST_CASE(a_heavy_body_pushes_a_character_along_the_ground) {
    EntityDef wagon = crate("wagon", {0, 0.5, 1.5}, {0, 0, -10});
    wagon.mass = 2000;
    WorldFixture game(world_of({ground(), wagon}));
    game.run(180);
    BOOST_TEST(game.feet().z < -5);
    BOOST_TEST(near(game["wagon"].pose.position.z - game.feet().z, 0.8, 0.1));
}

BOOST_AUTO_TEST_CASE(a_light_crate_on_a_belt_does_not_push_a_character_who_stands_beside_the_belt) {
    EntityDef load = crate("crate", {0, 0.5, 2}, {0, 0, -2});
    load.mass = 1;
    EntityDef belt = shuttling(box("belt", EntityKind::platform, {1, 0.2, 60}, {0.7, -0.1, 25}), {0, 0, -40}, 2);
    load.pose.position.x = 0.7;
    load.shape.size.x = 2;
    WorldFixture game(world_of({solid("quay", {2, 1, 2}, {-0.9, -0.51, 0}), belt, load}, {0, -0.01, 0}));
    BOOST_TEST(game.max_over(300, [&] { return length(game.feet()); }) < 0.1);
}

BOOST_AUTO_TEST_CASE(a_light_board_that_slides_under_a_falling_character_does_not_carry_her_off) {
    EntityDef board = box("board", EntityKind::crate, {2, 0.05, 8}, {0, 0.025, 4});
    board.mass = 0.4;
    board.velocity = {0, 0, -15};
    WorldFixture game(world_of({ground(), board}, {0, 0.5, 0}));
    game.run(120);
    BOOST_TEST(near(game.feet(), {0, 0.05, 0}, 0.25));
}

BOOST_AUTO_TEST_CASE(a_light_crate_with_a_ram_behind_it_pushes_a_character) {
    EntityDef ram = box("ram", EntityKind::platform, {4, 3, 1}, {0, 1.5, 3});
    ram.velocity = {0, 0, -2};
    WorldFixture game(world_of({ground(), ram, crate("crate", {0, 0.5, 1.5})}));
    game.run(180);
    BOOST_TEST(near(game.feet().z, -3 - 0.5 - 1 - 0.3, 0.15));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
