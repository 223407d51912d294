#include "core/movement/bodies/dynamic_bodies.hpp"

#include <random>

#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(dynamic_bodies)

BOOST_AUTO_TEST_CASE(a_crate_falls_by_semi_implicit_euler) {
    WorldFixture game(world_of({crate("crate", {9, 100, 0}, {2, 0, 0})}));
    game.run(60);
    BOOST_TEST(near(game["crate"].pose.position, {11, 100 - g * dt * dt * 60 * 61 / 2, 0}, 1e-3));
    BOOST_TEST(near(game["crate"].velocity, {2, -g, 0}, 1e-3));
}

BOOST_AUTO_TEST_CASE(damping_takes_its_share_each_tick) {
    EntityDef slowed = crate("crate", {9, 0, 0}, {4, 0, 0});
    slowed.spin = {0, 3, 0};
    slowed.damping = 0.5;
    slowed.angular_damping = 1;
    WorldDef def = world_of({slowed});
    def.gravity = 0;
    WorldFixture game(def);
    game.run(60);
    BOOST_TEST(near(game["crate"].velocity.x, 4 * std::pow(1 - 0.5 * dt, 60), 1e-4));
    BOOST_TEST(near(game["crate"].spin.y, 3 * std::pow(1 - dt, 60), 1e-4));
}

BOOST_AUTO_TEST_CASE(friction_stops_a_crate_and_then_it_changes_no_bit) {
    WorldFixture game(world_of({ground(), crate("crate", {9, 0.5, 0}, {6, 0, 0})}));
    game.run(90);
    BOOST_TEST(near(game["crate"].pose.position, {9 + 36 / (2 * 0.6 * g), 0.5, 0}, 0.06));
    const Pose pose = game["crate"].pose;
    BOOST_TEST(game.max_over(300, [&] { return length(game["crate"].own_velocity); }) == 0);
    BOOST_TEST((game["crate"].pose == pose));
}

BOOST_AUTO_TEST_CASE(a_fast_crate_stops_on_a_thin_floor) {
    WorldFixture game(
        world_of({solid("floor", {40, 0.05, 40}, {0, -0.025, 0}), crate("crate", {9, 20, 0}, {0, -200, 0})}));
    game.run(7);
    BOOST_TEST(near(game["crate"].pose.position.y, 0.5, 0.03));
    game.run(240);
    BOOST_TEST(near(game["crate"].pose.position.y, 0.5, 0.01));
}

BOOST_AUTO_TEST_CASE(a_sleeping_crate_falls_when_its_support_is_put_elsewhere) {
    WorldFixture game(world_of({ground(), solid("table", {2, 1, 2}, {9, 0.5, 0}), crate("crate", {9, 1.5, 0})}));
    game.run(120);
    game.world.place(game["table"].id, {20, 0.5, 0}, {});
    game.run(120);
    BOOST_TEST(near(game["crate"].pose.position, {9, 0.5, 0}, 0.01));
}

BOOST_AUTO_TEST_CASE(parts_collide_unless_they_are_mobs) {
    EntityDef rotor = part("rotor", "crate", {3, 1, 3}, {0, -3, 0});
    rotor.kind = EntityKind::mob;
    WorldFixture game(
        world_of({part("foot", "crate", {2, 0.2, 2}, {0, -1, 0}), ground(), crate("crate", {9, 1.2, 0}), rotor}));
    game.run(180);
    BOOST_TEST(near(game["crate"].pose.position, {9, 1.1, 0}, 0.01));
    BOOST_TEST(near(game["foot"].pose.position, {9, 0.1, 0}, 0.01));
    BOOST_TEST((game["foot"].parent == game["crate"].id));
    BOOST_TEST(near(game["crate"].bounds.min, {7.5, -2.4, -1.5}, 0.02));
}

BOOST_AUTO_TEST_CASE(inertia_is_that_of_a_uniform_solid) {
    BOOST_TEST(near(mass_of({.size = {1, 2, 3}}).inertia, Vec3{13, 10, 5} / 12, 1e-12));
    BOOST_TEST(near(mass_of({.type = ShapeType::sphere, .radius = 2}).inertia, {1.6, 1.6, 1.6}, 1e-12));
    BOOST_TEST(near(mass_of({.type = ShapeType::cylinder, .radius = 2, .height = 6}).inertia, {4, 2, 4}, 1e-12));

    // A capsule of radius 1 and height 4, summed as thin discs.
    double mass = 0;
    Vec3 sum;
    for (int disc = 0; disc < 4000; ++disc) {
        const double y = (disc + 0.5) / 1000 - 2;
        const double area = 1 - std::pow(std::max(std::abs(y) - 1, 0.0), 2);
        mass += area;
        sum += Vec3{area / 4 + y * y, area / 2, area / 4 + y * y} * area;
    }
    BOOST_TEST(near(mass_of({.type = ShapeType::capsule, .radius = 1, .height = 4}).inertia, sum / mass, 1e-5));
}

BOOST_AUTO_TEST_CASE(too_many_contacts_are_counted_and_given_room) {
    // A block of crates, each of which touches all that are around it.
    std::vector<EntityDef> pieces{ground()};
    for (const double x : {9, 10, 11, 12, 13, 14})
        for (const double y : {0.5, 1.5, 2.5, 3.5})
            for (const double z : {0, 1, 2, 3, 4, 5}) pieces.push_back(crate("crate", {x, y, z}));
    WorldFixture game(world_of(pieces));
    game.run(10);
    const std::uint64_t overflows = game.world.contact_overflows();
    BOOST_TEST(overflows > 0U);
    game.run(120);
    BOOST_TEST(game.world.contact_overflows() == overflows);
    for (const Entity* entity : game.world.entities()) BOOST_TEST(entity->pose.position.y >= -0.5);
}

BOOST_AUTO_TEST_CASE(a_thousand_crates_in_one_spot_make_no_more_contacts_than_a_pile) {
    for (const double spread : {0.0, 0.3, 3.0}) {
        BOOST_TEST_INFO_SCOPE("within " << spread << " m");
        std::mt19937 random(1);
        std::uniform_real_distribution<double> any(0, spread);
        std::vector<EntityDef> pieces{ground()};
        for (int i = 0; i < 1000; ++i)
            pieces.push_back(crate("", Vec3{9, 0.5, 0} + Vec3{any(random), any(random), any(random)}));
        WorldFixture game(world_of(pieces));
        BOOST_TEST(game.max_over(120, [&] { return game.world.contact_count(); }) < 2000);
        for (const Entity* body : bodies_of(game.world)) BOOST_TEST_REQUIRE(body->pose.position.y > 0);
    }
}

BOOST_AUTO_TEST_CASE(crates_that_are_moved_to_one_spot_are_limited_too) {
    std::vector<EntityDef> pieces{ground()};
    for (int i = 0; i < 300; ++i) pieces.push_back(crate("", {9 + 1.5 * (i % 20), 0.5, 1.5 * std::floor(i / 20.0)}));
    WorldFixture game(world_of(pieces));
    game.run(5);
    for (const Entity* body : bodies_of(game.world)) game.world.place(body->id, {-9, 0.5, 0}, {});
    BOOST_TEST(game.max_over(30, [&] { return game.world.contact_count(); }) < 700);
}

BOOST_AUTO_TEST_CASE(a_few_dozen_crates_in_one_spot_come_apart) {
    std::vector<EntityDef> pieces{ground()};
    for (int i = 0; i < 24; ++i) pieces.push_back(crate("", {9 + 0.01 * i, 0.5, 0.007 * (i % 7)}));
    WorldFixture game(world_of(pieces));
    game.run(600);
    const auto bodies = bodies_of(game.world);
    for (const Entity* a : bodies)
        for (const Entity* b : bodies)
            BOOST_TEST_REQUIRE((a == b || distance(a->pose.position, b->pose.position) > 0.95));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
