#include "tests/sim/levels.hpp"
#include "tests/sim/world_fixture.hpp"

// Fast things collide.
namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(high_speed)

namespace {

// Runs `check` with a tick rate, a speed, a crate's size and a share of one tick's travel by which to shift the start.
void for_each_case(const auto& check) {
    for (const int rate : {20, 60, 144}) {
        for (const double speed : {8.0, 15.0, 40.0, 120.0}) {
            for (const double size : {0.1, 0.5, 1.5}) {
                for (const double phase : {0.1, 0.55, 0.9}) {
                    BOOST_TEST_INFO_SCOPE(size << " m at " << speed << " m/s and " << rate << " Hz, phase " << phase);
                    check(rate, speed, size, phase * speed / rate);
                }
            }
        }
    }
}

WorldFixture game_at(int rate, std::vector<EntityDef> entities, double gravity = -g) {
    WorldDef def = world_of(std::move(entities), {0, 0, 100});
    def.tick_rate = rate;
    def.gravity = gravity;
    return WorldFixture(def);
}

EntityDef cube(std::string name, double size, Vec3 position, Vec3 velocity = {}) {
    EntityDef def = crate(std::move(name), position, velocity);
    def.shape.size = {size, size, size};
    return def;
}

EntityDef platform(Vec3 size, Vec3 position, Vec3 velocity) {
    EntityDef def = box("deck", EntityKind::platform, size, position);
    def.velocity = velocity;
    return def;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_thin_ram_pushes_a_sleeping_crate_before_it) {
    for_each_case([](int rate, double speed, double size, double shift) {
        EntityDef ram = platform({0.05, 8, 8}, {-1 - speed - shift, 3, 0}, {speed, 0, 0});
        if (rate == 20)
            ram.shape = mesh_shape(sheet(2, 2, [](double i, double j) { return Vec3{0, 4 * i - 4, 4 * j - 4}; }));
        WorldFixture game = game_at(rate, {ground(), ram, cube("crate", size, {0, size / 2, 0})});
        BOOST_TEST(game.max_over(2 * rate, [&] { return -game.on_deck("crate").position.x; }) < 0);
        BOOST_TEST(near(game["crate"].velocity.x, speed, 0.5));
    });
}

BOOST_AUTO_TEST_CASE(a_capsule_that_tumbles_before_a_ram_is_not_run_over) {
    for_each_case([](int rate, double speed, double size, double shift) {
        EntityDef skittle = crate("skittle", {0, size / 2, 0});
        skittle.shape = {.type = ShapeType::capsule, .radius = size / 3, .height = size};
        WorldFixture game =
            game_at(rate, {ground(), platform({0.1, 30, 30}, {-2 - shift, 14, 0}, {speed, 0, 0}), skittle});
        BOOST_TEST(game.max_over(3 * rate / 2, [&] { return -game.on_deck("skittle").position.x; }) < 0);
    });
}

BOOST_AUTO_TEST_CASE(a_small_body_that_skims_a_floor_does_not_sink_into_it) {
    for (const double speed : {50.0, 200.0, 400.0}) {
        EntityDef pellet = crate("pellet", {0, 0.015, 0});
        pellet.shape = {.type = ShapeType::capsule, .radius = 0.01, .height = 0.03};
        WorldFixture game = game_at(20, {solid("floor", {2000, 1, 200}, {0, -0.5, 0}),
                                         platform({0.1, 30, 100}, {-6, 15, 0}, {speed, 0, 0}), pellet});
        BOOST_TEST(game.max_over(40, [&] { return -game["pellet"].pose.position.y; }) < 0.002, speed << " m/s");
    }
}

BOOST_AUTO_TEST_CASE(a_ram_strikes_a_crate_however_much_else_is_awake) {
    for (const double shift : {0.1, 0.5, 0.9, 1.3}) {
        std::vector entities{ground(), platform({0.05, 8, 8}, {-5 - shift, 3, 0}, {90, 0, 0}),
                             cube("crate", 0.2, {0, 0.1, 0})};
        for (int i = 0; i < 2000; ++i) entities.push_back(crate("", {2.0 * (i % 50), 50, 2 * std::floor(i / 50.0)}));
        WorldFixture game = game_at(60, entities);
        game.run(10);
        BOOST_TEST(near(game.on_deck("crate").position.x, 0.125, 0.06));
    }
}

BOOST_AUTO_TEST_CASE(a_ram_misses_none_of_more_crates_than_there_are_substeps) {
    std::vector entities{ground(), platform({0.1, 30, 160}, {-3, 14, 0}, {50, 0, 0})};
    for (int i = 0; i < 300; ++i)
        entities.push_back(cube(std::to_string(i), 0.3, {0.013 * (i * 7 % 300), 0.15, 0.5 * i - 75}));
    WorldFixture game = game_at(30, entities);
    game.run(15);
    for (int i = 0; i < 300; ++i) BOOST_TEST_REQUIRE(game.on_deck(std::to_string(i)).position.x > 0, "crate " << i);
}

BOOST_AUTO_TEST_CASE(a_ram_takes_none_of_many_crates_through_a_wall_or_a_closed_door) {
    const EntityDef door = shuttling(box("door", EntityKind::platform, {0.05, 30, 160}, {6, 14, 0}), up_axis, 0.01);
    for (const EntityDef& wall : {solid("wall", {0.05, 30, 160}, {6, 14, 0}), door}) {
        std::vector entities{ground(), wall, platform({0.1, 30, 160}, {-3, 14, 0}, {50, 0, 0})};
        for (int i = 0; i < 300; ++i)
            entities.push_back(cube(std::to_string(i), 0.3, {0.013 * (i * 7 % 300), 0.15, 0.5 * i - 75}));
        WorldFixture game = game_at(30, entities);
        game.run(15);
        for (int i = 0; i < 300; ++i) BOOST_TEST_REQUIRE(game[std::to_string(i)].pose.position.x < 6, wall.name << i);
    }
}

BOOST_AUTO_TEST_CASE(a_ram_gathers_up_a_row_of_crates) {
    for (const double speed : {15.0, 30.0, 60.0}) {
        std::vector entities{ground(), platform({0.1, 30, 30}, {-speed, 14, 0}, {speed, 0, 0})};
        for (int i = 0; i < 5; ++i) entities.push_back(cube(std::to_string(i), 0.5, {0.3 * i * (i + 1), 0.25, 0}));
        WorldFixture game = game_at(60, entities);
        game.run(90);
        for (int i = 0; i < 5; ++i) BOOST_TEST(game.on_deck(std::to_string(i)).position.x > 0.2, speed << " m/s");
    }
}

BOOST_AUTO_TEST_CASE(a_thin_lift_takes_up_a_falling_crate) {
    for (const bool one_way : {false, true}) {
        for_each_case([&](int rate, double speed, double size, double shift) {
            EntityDef lift = platform({6, 0.05, 6}, {0, -shift, 0}, {0, speed, 0});
            lift.one_way = one_way;
            WorldFixture game = game_at(rate, {lift, cube("crate", size, {1, 6, 1})});
            game.run(2 * rate);
            BOOST_TEST(near(game.on_deck("crate").position.y, size / 2 + 0.025, 0.01));
        });
    }
}

BOOST_AUTO_TEST_CASE(a_spinning_bar_strikes_a_crate_and_a_character) {
    for_each_case([](int rate, double speed, double size, double shift) {
        EntityDef bar = platform({12, 4, 0.05}, {0, 1, 0}, {});
        bar.pose.rotation = yaw_rotation(-1 - shift / 4);
        bar.spin = {0, speed / 4, 0};
        WorldFixture game = game_at(rate, {ground(), bar, cube("crate", size, {4, size / 2, 0})});
        game.world.place(game.id, {-4, 0, 0}, {});
        game.run(static_cast<int>(std::ceil((1.3 + shift / 4) / bar.spin.y * rate)));
        BOOST_TEST(game["crate"].pose.position.z < -0.8);
        BOOST_TEST(game.feet().z > 0.8);
    });
}

BOOST_AUTO_TEST_CASE(equal_bodies_that_meet_head_on_stop) {
    for_each_case([](int rate, double speed, double size, double shift) {
        EntityDef ball = crate("ball", {-3 - shift, 5, 0}, {speed, 0, 0});
        ball.shape = {.type = ShapeType::sphere, .radius = size / 2};
        EntityDef board = crate("board", {3, 5, 0}, {-speed, 0, 0});
        board.shape.size.x = 0.1;
        WorldFixture game = game_at(rate, {board, ball}, 0);
        game.run(rate / 2);
        BOOST_TEST(near(game["ball"].velocity + game["board"].velocity, {}, 0.01));
        BOOST_TEST(near(game["ball"].velocity.x, 0, speed / 50));
        BOOST_TEST(game["ball"].pose.position.x < game["board"].pose.position.x);
    });
}

BOOST_AUTO_TEST_CASE(bodies_whose_paths_cross_at_one_moment_collide) {
    for_each_case([](int rate, double speed, double size, double shift) {
        WorldFixture game = game_at(rate,
                                    {cube("a", size, {-3 - shift, 5, 0}, {speed, 0, 0}),
                                     cube("b", size, {0, 5, -3 - shift - size / 4}, {0, 0, speed})},
                                    0);
        game.run(rate / 2);
        BOOST_TEST(game["a"].velocity.z > speed / 10);
    });
}

BOOST_AUTO_TEST_CASE(a_thin_wall_stops_a_crate_that_a_fast_deck_carries) {
    for_each_case([](int rate, double speed, double size, double shift) {
        WorldFixture game = game_at(rate, {ground(), platform({16, 0.5, 16}, {-speed - shift, 0, 0}, {speed, 0, 0}),
                                           solid("wall", {0.05, 90, 90}, {1, 0, 0}),
                                           cube("crate", size, {-speed - shift, 0.25 + size / 2, 0}, {speed, 0, 0})});
        BOOST_TEST(game.max_over(2 * rate, [&] { return game["crate"].pose.position.x; }) < 1);
    });
}

BOOST_AUTO_TEST_CASE(an_impact_elsewhere_changes_no_fall) {
    WorldFixture game = game_at(60, {cube("a", 0.2, {-9, 0, 0}, {90, 0, 0}), cube("b", 0.2, {9.7, 0, 0}, {-90, 0, 0}),
                                     crate("crate", {0, 100, 50})});
    game.run(20);
    BOOST_TEST(near(game["a"].velocity.x, 0, 1));
    BOOST_TEST(near(game["crate"].pose.position.y, 100 - g * dt * dt * 20 * 21 / 2, 1e-4));
}

BOOST_AUTO_TEST_CASE(a_fast_crate_does_not_trip_on_triangular_tiles) {
    for (const std::string_view pattern : {"#", "T", "V", "/", "#T", "T=P"}) {
        std::string row;
        while (row.size() < 700) row += pattern;
        for_each_case([&](int rate, double speed, double size, double shift) {
            BOOST_TEST_INFO_SCOPE(pattern);
            speed += 60;
            const TileLayer layer = side_view({row});
            EntityDef slider = cube("crate", size, {3 + shift, size / 2 - 0.002, 0}, {speed, 0, 0});
            if (pattern == "/") slider.shape.size.x += 4;  // so that it lies on several tips
            if (shift * rate < 0.5 * (speed - 60)) slider.plane = layer.plane;
            WorldDef def = side_scroller(layer, {1, 0, 0}, {slider});
            def.tick_rate = rate;
            WorldFixture game(def);
            BOOST_TEST(game.max_over(3 * rate, [&] { return std::abs(game["crate"].pose.position.y - size / 2); }) <
                       0.03);
            BOOST_TEST(near(game["crate"].velocity.x, speed - 3 * 0.6 * g, 0.5));
        });
    }
}

BOOST_AUTO_TEST_CASE(a_fast_ball_lands_on_triangular_tiles_as_on_whole_ones) {
    for_each_case([&](int rate, double speed, double size, double shift) {
        EntityDef ball = crate("ball", {3 + shift, size / 2 + 0.3, 0}, {speed, 0, 0});
        ball.shape = {.type = ShapeType::sphere, .radius = size / 2};
        const auto end_on = [&](char tile) {
            WorldDef def = side_scroller(side_view({std::string(300, tile)}), {1, 0, 0}, {ball});
            def.tick_rate = rate;
            WorldFixture game(def);
            game.run(rate / 2);
            const double hop = game.max_over(rate, [&] { return game["ball"].pose.position.y - size / 2; });
            BOOST_TEST(hop < size / 10);
            return game["ball"].pose.position;
        };
        BOOST_TEST(near(end_on('T'), end_on('#'), speed / 10));
    });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
