#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(riding)

namespace {

std::vector<std::pair<const char*, EntityDef>> moving_decks() {
    return {{"sliding", deck({3, 0, 1})},
            {"turning", deck({}, {0, 0.6, 0})},
            {"turning slowly", deck({}, {0, 0.02, 0})},
            {"sliding and turning", deck({3, 0, 1}, {0, -0.5, 0})},
            {"reversing lift", shuttling(deck(), {0, 6, 0}, 2.4)},
            {"diagonal shuttle", shuttling(deck(), {8, -5, 3}, 2.4)},
            {"curved path", circling(deck(), 20, 4)}};
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_character_keeps_its_place_and_facing_and_never_lifts_off) {
    auto decks = moving_decks();
    decks.emplace_back("100 m/s", deck({100, 0, 0}));
    for (const Tick first_tick : {Tick{0}, Tick{1} << 32}) {
        for (const auto& [title, moving] : decks) {
            BOOST_TEST_CONTEXT(title << " from tick " << first_tick) {
                WorldFixture game(world_of({moving}, {3, 0, 1}), first_tick);
                const Pose start = game.on_deck("ada");
                BOOST_TEST(game.max_over(1200, [&] { return game.ada().stance != Stance::grounded; }) == 0);
                BOOST_TEST(near(game.on_deck("ada").position, start.position, 1e-6));
                BOOST_TEST(angle_between(game.on_deck("ada").rotation, start.rotation) < 1e-6);
                BOOST_TEST((game.ada().carrier == game["deck"].id));
                BOOST_TEST((game.ada().own_velocity == Vec3{}));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(ten_minutes_on_a_turntable) {
    WorldFixture game(world_of({deck({}, {0, 1, 0})}, {5, 0, 0}));
    game.run(36'000);
    BOOST_TEST(near(game.feet(), {5 * std::cos(600.0), 0, -5 * std::sin(600.0)}, 1e-6));
    BOOST_TEST(near(length(game.ada().velocity), 5, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_turntable_flush_with_the_ground_carries) {
    WorldFixture game(world_of({ground(), deck({}, {0, 1, 0})}, {5, 0, 0}));
    game.run(60);
    BOOST_TEST(near(game.feet(), {5 * std::cos(1.0), 0, -5 * std::sin(1.0)}, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_jump_on_a_steady_deck_is_as_on_the_ground) {
    for (const Vec3 velocity : {Vec3{3, 0, 1}, Vec3{0, -4, 0}, Vec3{0, 12, 0}, Vec3{3, -3, 2}, Vec3{100, 0, 0}}) {
        for (const double grace : {0.1, 0.0}) {
            BOOST_TEST_CONTEXT("deck at " << velocity.x << ", " << velocity.y << " with grace " << grace) {
                // The cabin right behind must not catch up with a rider in the air.
                WorldDef def = world_of({deck(velocity), part("cabin", "deck", {1, 4, 4}, {-0.85, 2, 0})});
                def.character.carry_grace = grace;
                WorldFixture game(def);
                BOOST_TEST(game.drift("ada", 60) < 1e-6);
                game.world.jump(game.id);
                BOOST_TEST(near(game.drift("ada", 70), 25 / (2 * g), 0.005));
                BOOST_TEST(near(game.on_deck("ada").position, {0, 0.25, 0}, 1e-4));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(without_momentum_the_carry_stops_after_the_grace) {
    WorldDef def = world_of({deck({3, 0, 0})});
    def.character.keep_momentum = false;
    def.character.carry_grace = 0.4;
    WorldFixture game(def);
    game.world.jump(game.id);
    game.run(55);
    BOOST_TEST(near(game.feet().x, 3 * 0.4, 1e-6));
    BOOST_TEST((game.ada().carrier == EntityId::none));
}

BOOST_AUTO_TEST_CASE(walks_on_a_fast_deck_as_on_the_ground) {
    WorldFixture game(world_of({deck({100, 0, 0}), part("rail", "deck", {0.1, 1, 16}, {3.05, 0.75, 0})}));
    game.steer(0.8, 0.6);
    game.run(60);
    BOOST_TEST(near(game.on_deck("ada").position, {2.7, 0.25, -3}, 1e-3));
    BOOST_TEST(near(game.ada().own_velocity, {0, 0, -3}, 1e-3));
    BOOST_TEST(near(game.ada().velocity, {100, 0, -3}, 1e-3));
}

BOOST_AUTO_TEST_CASE(crates_keep_their_place_stacked_and_with_someone_on_top) {
    for (const auto& [title, moving] : moving_decks()) {
        BOOST_TEST_CONTEXT(title) {
            const Vec3 foot{-1, 0, 1};
            const Velocities start =
                velocities_at({.velocity = moving.velocity, .spin = moving.spin, .follow = moving.follow}, dt, dt);
            std::vector<EntityDef> pieces{moving};
            for (const char* name : {"low", "middle", "high"}) {
                pieces.push_back(crate(name, foot + up_axis * (static_cast<double>(pieces.size()) - 0.5),
                                       start.velocity + cross(start.spin, foot)));
                pieces.back().spin = start.spin;
                pieces.back().damping = 0.5;
            }
            WorldFixture game(world_of(pieces, foot + up_axis * 3), Tick{1} << 32);
            game.run(120);
            BOOST_TEST(near(game.on_deck("high").position, foot + up_axis * 2.75, 0.1));
            BOOST_TEST(game.drift("high", 900) < 1e-3);
            BOOST_TEST(game.drift("ada", 300) < 1e-3);
            BOOST_TEST((game["high"].carrier == game["deck"].id));
            BOOST_TEST((game.ada().carrier == game["high"].id));
            BOOST_TEST(game.max_over(300, [&] { return length(game["high"].own_velocity); }) == 0);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_crate_rides_at_100_metres_a_second) {
    WorldFixture game(world_of({deck({100, 0, 0}), part("rail", "deck", {0.1, 1, 16}, {3.4, 0.75, 0}),
                                crate("crate", {4, 0.5, 0}, {100, 0, 0})}));
    game.run(60);
    BOOST_TEST(near(game.on_deck("crate").position, {4, 0.75, 0}, 0.02));
    BOOST_TEST(game.drift("crate", 2400) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_deck_that_carries_nobody_slides_away_below) {
    EntityDef belt = deck({3, 0, 0});
    belt.carries = false;
    WorldFixture game(world_of({belt, crate("crate", {2, 0.5, 2})}));
    game.run(90);
    BOOST_TEST(near(game.feet(), {}, 1e-6));
    BOOST_TEST(near(game["crate"].pose.position, {2, 0.5, 2}, 0.01));
}

BOOST_AUTO_TEST_CASE(riders_go_along_when_a_deck_starts_its_path_over) {
    EntityDef looping = shuttling(deck(), {30, 0, 0}, 3);
    looping.follow->ping_pong = false;
    WorldFixture game(world_of({looping, crate("crate", {2, 0.5, 2}, {3, 0, 0})}));
    game.run(60);
    BOOST_TEST(game.drift("crate", 600) < 0.005);
    BOOST_TEST(near(game.feet(), {3, 0, 0}, 1e-3));
    BOOST_TEST(game.ada().teleports == 1U);
    BOOST_TEST(game.ada().teleported_at == game["deck"].teleported_at);
}

BOOST_AUTO_TEST_CASE(a_wall_sweeps_riders_off_a_passing_deck) {
    WorldFixture game(
        world_of({deck({2, 0, 0}), solid("wall", {1, 3, 20}, {3.5, 1.6, 0}), crate("crate", {0, 0.5, 3}, {2, 0, 0})}));
    game.run(200);
    BOOST_TEST(near(game.feet(), {2.7, 0, 0}, 1e-3));
    BOOST_TEST(near(game["crate"].pose.position.x, 2.5, 0.05));
}

BOOST_AUTO_TEST_CASE(a_fast_thin_wall_pushes_a_character_ahead_of_it) {
    EntityDef wall = box("wall", EntityKind::platform, {0.1, 3, 4}, {-5, 1.5, 0});
    wall.velocity = {60, 0, 0};
    WorldFixture game(world_of({ground(), wall}));
    game.run(30);
    BOOST_TEST(near(game.feet(), {25.35, 0, 0}, 1e-3));
}

BOOST_AUTO_TEST_CASE(a_press_neither_sinks_nor_flings_what_is_under_it) {
    for (const double speed : {0.5, 2.0, 12.0}) {
        BOOST_TEST_CONTEXT("at " << speed << " m/s") {
            const EntityDef press =
                shuttling(box("press", EntityKind::platform, {10, 1, 10}, {0, 3, 0}), {0, -2.4, 0}, speed);
            WorldFixture game(world_of({solid("floor", {20, 0.1, 20}, {0, -0.05, 0}), press, crate("low", {3, 0.5, 0}),
                                        crate("high", {3, 1.5, 0})}));
            const int ticks_down = static_cast<int>(2.4 / speed * 60);
            BOOST_TEST(game.max_over(ticks_down, [&] { return distance(game["low"].pose.position, {3, 0.5, 0}); }) <
                       0.03);
            BOOST_TEST(near(game["high"].pose.position, {3, 1.5, 0}, 0.03));
            BOOST_TEST(near(game.feet(), {}, 1e-3));
            game.run(ticks_down);
            BOOST_TEST(near(game["high"].pose.position, {3, 1.5, 0}, 0.03));
            BOOST_TEST(near(game.feet(), {}, 1e-3));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_ram_pushes_nothing_through_a_wall) {
    EntityDef ram = box("ram", EntityKind::platform, {1, 3, 10}, {-2, 1.5, 0});
    ram.velocity = {2, 0, 0};
    WorldFixture game(
        world_of({ground(), solid("wall", {0.2, 3, 12}, {2.1, 1.5, 0}), ram, crate("crate", {0, 0.5, 3})}));
    BOOST_TEST(game.max_over(300, [&] { return std::max(game.feet().x + 0.3, game["crate"].pose.position.x + 0.5); }) <
               2.05);
    BOOST_TEST(near(game.feet(), {1.7, 0, 0}, 0.15));
    BOOST_TEST(near(game["crate"].pose.position, {1.5, 0.5, 3}, 0.15));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
