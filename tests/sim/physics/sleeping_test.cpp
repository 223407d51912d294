#include <random>

#include "server/sim/world/world_api.hpp"
#include "tests/sim/world_fixture.hpp"

// Ticks skip a sleeping body, so each thing that can disturb one must wake it.
namespace helipad::sim {

using namespace scenes;

namespace {

constexpr Vec3 sleep_position{0, 0.5, -3};

struct SleepFixture : WorldFixture {
    explicit SleepFixture(const EntityDef& sleeper = crate("sleeper", sleep_position))
        : WorldFixture(world_of({ground(), sleeper})) {
        run(180);
        body = (*this)["sleeper"].id;
    }

    double moved_within(int ticks) {
        const Vec3 start = (*this)["sleeper"].pose.position;
        return max_over(ticks, [&] { return distance((*this)["sleeper"].pose.position, start); });
    }

    EntityId body;
};

// Crates by a wall, and a ram that squeezes some of them against it once they sleep.
WorldDef ram_yard(unsigned seed) {
    std::mt19937 random(seed);
    const double spacing = 1.01 + 0.05 * (seed % 4);
    const EntityDef ram = box("ram", EntityKind::platform, {1, 1, 1}, {-6, 0.55, 0});
    std::vector entities{ground(), solid("wall", {1, 4, 30}, {8.5, 2, 0}), shuttling(ram, {14, 0, 0}, 4)};
    for (int row = 0; row < 3; ++row)
        for (int column = -2; column <= 2; ++column)
            if (random() % 3 != 0) entities.push_back(crate("", {7.45 - row * spacing, 0.5, column * spacing}));
    return world_of(entities, {0, 0, 8});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(sleeping)

BOOST_AUTO_TEST_CASE(a_character_pushes_a_sleeping_crate) {
    SleepFixture game;
    BOOST_TEST(game.moved_within(60) == 0);
    game.steer(0, 1);
    BOOST_TEST(game.moved_within(120) > 1);
}

BOOST_AUTO_TEST_CASE(a_platform_from_afar_sweeps_it_away) {
    SleepFixture game;
    EntityDef plough = box("plough", EntityKind::platform, {1, 1, 2}, {-20, 0.5, -3});
    plough.velocity = {10, 0, 0};
    game.world.add(plough, "");
    BOOST_TEST(game.moved_within(110) == 0);
    BOOST_TEST(game.moved_within(40) > 4);
}

BOOST_AUTO_TEST_CASE(another_crate_strikes_it) {
    SleepFixture game;
    game.world.add(crate("", {-3, 0.5, -3}, {12, 0, 0}), "");
    BOOST_TEST(game.moved_within(60) > 1);
}

BOOST_AUTO_TEST_CASE(a_script_moves_it_on_the_next_tick) {
    SleepFixture pushed;
    WorldApi(pushed.world).add_impulse(pushed.body, {0, 120, 0}, {});
    BOOST_TEST(near(pushed.moved_within(1), (6 - g * dt) * dt, 1e-3));

    SleepFixture thrown;
    WorldApi(thrown.world).set_velocity(thrown.body, {0, 6, 0});
    BOOST_TEST(near(thrown.moved_within(1), (6 - g * dt) * dt, 1e-3));

    SleepFixture spun;
    WorldApi(spun.world).set_spin(spun.body, {0, 9, 0});
    spun.run(1);
    BOOST_TEST(angle_between(spun["sleeper"].pose.rotation, {}) > 0.1);
}

BOOST_AUTO_TEST_CASE(a_pilot_flies_a_sleeping_helicopter) {
    SleepFixture game(helicopter("sleeper", {3, 1, 0}));
    BOOST_TEST_REQUIRE((game.world.ride(game.id, {}) == RideResult::boarded));
    game.steer(0, 1);
    BOOST_TEST(game.moved_within(600) > 2);
}

BOOST_AUTO_TEST_CASE(it_respawns_from_outside_the_world_and_from_a_long_sleep_elsewhere) {
    SleepFixture lost;
    lost.world.place(lost.body, {0, -2000, 0}, {});
    lost.run(1);
    BOOST_TEST(near(lost["sleeper"].pose.position, sleep_position, 0.01));

    EntityDef homing = crate("sleeper", sleep_position);
    homing.return_after = 5;
    SleepFixture strayed(homing);
    strayed.world.place(strayed.body, {9, 0.5, 9}, {});
    BOOST_TEST(strayed.moved_within(295) < 0.01);
    strayed.run(10);
    BOOST_TEST(near(strayed["sleeper"].pose.position, sleep_position, 0.01));
}

BOOST_AUTO_TEST_CASE(skipping_a_sleeping_body_changes_no_bit_of_the_world) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        WorldFixture sparing(ram_yard(seed));
        WorldFixture thorough(ram_yard(seed));
        while (sparing.world.tick() < 360 && sparing.world.hash() == thorough.world.hash()) {
            for (const Entity* body : bodies_of(thorough.world)) WorldApi(thorough.world).wake(body->id);
            sparing.run(1);
            thorough.run(1);
        }
        BOOST_TEST(sparing.world.hash() == thorough.world.hash(),
                   "seed " << seed << ", tick " << thorough.world.tick());
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
