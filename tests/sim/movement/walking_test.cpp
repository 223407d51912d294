#include "tests/sim/levels.hpp"
#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(walking)

BOOST_AUTO_TEST_CASE(goes_at_walking_speed_the_way_the_camera_looks) {
    WorldFixture game(world_of({ground()}));
    game.world.look(game.id, yaw_rotation(pi / 2, -0.4));
    game.steer(0, 50);
    game.run(120);
    BOOST_TEST(near(game.feet(), {-10, 0, 0}, 1e-6));
    BOOST_TEST(near(game.ada().velocity, {-5, 0, 0}, 1e-6));
    BOOST_TEST(near(yaw_of(game.ada().pose.rotation), pi / 2, 1e-3));

    game.world.steer(game.id, {{0.5, 0}, 0.0});
    game.run(120);
    BOOST_TEST(near(game.feet(), {-5, 0, 0}, 1e-6));
}

BOOST_AUTO_TEST_CASE(standing_still_changes_no_bit) {
    WorldFixture game(world_of({ramp(0.5, {})}, {0, 1, 0}));
    game.run(60);
    const Pose pose = game.ada().pose;
    game.run(600);
    BOOST_TEST((game.ada().stance == Stance::grounded));
    BOOST_TEST((game.ada().pose == pose));
    BOOST_TEST((game.ada().own_velocity == Vec3{}));
    BOOST_TEST(near(pose.position, {0, 0.3 / std::cos(0.5) - 0.3, 0}, 1e-5));
}

BOOST_AUTO_TEST_CASE(a_jump_follows_the_parabola_at_any_tick_rate) {
    for (const int rate : {10, 60, 240}) {
        WorldDef def = world_of({ground()});
        def.tick_rate = rate;
        WorldFixture game(def);
        game.world.jump(game.id);
        game.run(rate / 2);
        BOOST_TEST(near(game.feet().y, 5 * 0.5 - g * 0.25 / 2, 1e-6));
        BOOST_TEST(near(game.ada().velocity.y, 5 - g * 0.5, 1e-6));
        game.world.jump(game.id);  // in the air, so nothing
        game.run(rate * 6 / 10);
        BOOST_TEST((game.ada().stance == Stance::grounded));
        BOOST_TEST(near(game.feet(), {}, 1e-5));
    }
}

BOOST_AUTO_TEST_CASE(a_ceiling_ends_a_jump) {
    WorldFixture game(world_of({ground(), solid("roof", {4, 1, 4}, {0, 2.8, 0})}));
    game.world.jump(game.id);
    BOOST_TEST(near(game.max_over(40, [&] { return game.feet().y; }), 0.5, 0.005));
    BOOST_TEST((game.ada().stance == Stance::grounded));
}

BOOST_AUTO_TEST_CASE(a_long_fall_stops_on_a_thin_floor) {
    WorldFixture game(world_of({solid("floor", {4, 0.02, 4}, {0, -0.01, 0})}, {0, 900, 0}));
    game.run(900);
    BOOST_TEST(near(game.feet(), {}, 1e-5));
}

BOOST_AUTO_TEST_CASE(slides_along_a_wall_and_stops_in_a_corner) {
    WorldFixture game(
        world_of({ground(), solid("north", {40, 3, 1}, {0, 1.5, -2.5}), solid("east", {1, 3, 40}, {8.5, 1.5, 0})}));
    game.steer(0.6, 0.8);
    game.run(60);
    BOOST_TEST(near(game.feet(), {3, 0, -1.7}, 1e-3));
    game.run(180);
    BOOST_TEST(near(game.feet(), {7.7, 0, -1.7}, 1e-3));
    BOOST_TEST(near(game.ada().velocity, {}, 1e-3));
}

BOOST_AUTO_TEST_CASE(climbs_a_step_up_to_its_limit_at_any_pace) {
    for (const double pace : {1.0, 0.3, 0.05}) {
        for (const double height : {0.05, 0.25, 0.4, 0.42, 0.6}) {
            BOOST_TEST_CONTEXT("pace " << pace << ", height " << height) {
                WorldFixture game(world_of({ground(), solid("step", {4, height, 40}, {0, height / 2, -21})}));
                game.steer(0, pace);
                game.run(static_cast<int>(60 / pace));
                const Vec3 expected = height <= 0.4 ? Vec3{0, height, -5} : Vec3{0, 0, -0.7};
                BOOST_TEST(near(game.feet(), expected, 0.005));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(takes_stairs_both_ways_without_leaving_them) {
    std::vector<EntityDef> pieces{ground()};
    for (int i = 1; i <= 10; ++i)
        pieces.push_back(solid("stair" + std::to_string(i), {4, 0.25, 20}, {0, 0.25 * i - 0.125, -10.6 - 0.35 * i}));
    WorldFixture game(world_of(pieces));
    const auto in_the_air = [&] { return game.ada().stance != Stance::grounded; };
    game.steer(0, 1);
    BOOST_TEST(game.max_over(90, in_the_air) == 0);
    BOOST_TEST(near(game.feet(), {0, 2.5, -7.5}, 0.01));
    game.steer(0, -1);
    BOOST_TEST(game.max_over(90, in_the_air) == 0);
    BOOST_TEST(near(game.feet(), {}, 0.01));
}

BOOST_AUTO_TEST_CASE(a_runner_climbs_the_stairs_that_a_walker_does_at_any_tick_rate) {
    for (const Vec2 step : {Vec2{0.2, 0.2}, {0.3, 0.18}, {0.15, 0.15}, {0.25, 0.3}, {0.35, 0.38}, {0.12, 0.2}}) {
        std::vector<EntityDef> boxes{ground()};
        std::vector<Vec2> line{{2, 0}};
        for (int i = 0; i < 8; ++i) {
            boxes.push_back(solid("stair", {90, step.y, 8}, {47 + step.x * i, step.y * (i + 0.5), 0}));
            line.insert(line.end(),
                        {{line.back().x, step.y * (i + 1)}, {i < 7 ? 2 + step.x * (i + 1) : 90, step.y * (i + 1)}});
        }
        for (const auto& stairs : {boxes, std::vector{ground(), profile(line)}}) {
            for (const int rate : {10, 20, 30, 60, 144}) {
                for (const double speed : {1.0, 5.0, 6.5, 8.0, 11.0, 15.0, 40.0}) {
                    BOOST_TEST_INFO_SCOPE(step.x << " by " << step.y << " in " << stairs.size() << " entities, at "
                                                 << speed << " m/s and " << rate << " Hz");
                    WorldDef def = world_of(stairs);
                    def.tick_rate = rate;
                    def.character.walk_speed = speed;
                    WorldFixture game(def);
                    game.steer(1, 0);
                    const int ticks = static_cast<int>(std::ceil(6 / speed * rate));
                    BOOST_TEST(game.max_over(ticks, [&] { return game.ada().stance != Stance::grounded; }) == 0);
                    BOOST_TEST(near(game.feet(), {speed * ticks / rate, 8 * step.y, 0}, 0.01));
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_runner_is_stopped_by_the_fence_that_stops_a_walker) {
    for (const int rate : {10, 30, 60}) {
        for (const double speed : {5.0, 12.0, 40.0}) {
            WorldDef def = world_of({ground(), solid("fence", {0.05, 0.6, 8}, {2.025, 0.3, 0})});
            def.tick_rate = rate;
            def.character.walk_speed = speed;
            WorldFixture game(def);
            game.steer(1, 0);
            game.run(rate);
            BOOST_TEST(near(game.feet(), {1.7, 0, 0}, 1e-3));
        }
    }
}

BOOST_AUTO_TEST_CASE(one_who_steps_onto_a_skid_beside_a_leaning_hull_reports_no_more_than_walking_speed) {
    for (const double lean : {-0.02, -0.01, -0.005, 0.01}) {
        EntityDef hull = solid("hull", {1.8, 1.6, 9}, {1.9, 1.1, -4});
        hull.pose.rotation = rotation_from_vector({lean, 0, lean});
        WorldFixture game(world_of({ground(), hull, part("skid", "hull", {0.2, 0.3, 9}, {-0.95, -0.95, 0})}));
        game.steer(0.6, 0.8);
        BOOST_TEST(game.max_over(90, [&] { return length(game.ada().velocity); }) < 5.1, "lean " << lean);
    }
}

BOOST_AUTO_TEST_CASE(walks_up_a_slope_but_not_a_steep_one) {
    WorldFixture gentle(world_of({ground(), ramp(0.8, {0, 0, -2})}));
    gentle.steer(0, 1);
    gentle.run(120);
    BOOST_TEST(near(gentle.feet(), {0, 8 * std::tan(0.8) + 0.3 / std::cos(0.8) - 0.3, -10}, 0.01));
    BOOST_TEST(near(gentle.ada().velocity, {0, 5 * std::tan(0.8), -5}, 0.01));

    WorldFixture steep(world_of({ground(), ramp(0.95, {0, 0, -2})}));
    steep.steer(0, 1);
    BOOST_TEST(steep.max_over(120, [&] { return steep.feet().y; }) < 1e-3);
    BOOST_TEST((steep.ada().stance == Stance::grounded));
}

BOOST_AUTO_TEST_CASE(slides_down_a_steep_slope_without_friction) {
    constexpr double angle = 1.1;
    WorldFixture game(world_of({ramp(angle, {})}, {0, 0.3 / std::cos(angle) - 0.3, 0}));
    game.run(60);
    BOOST_TEST(near(length(game.ada().velocity), g * std::sin(angle), 0.1));
    BOOST_TEST((game.ada().stance == Stance::airborne));
}

BOOST_AUTO_TEST_CASE(can_jump_out_from_between_two_steep_slopes) {
    EntityDef other = ramp(-1.2, {});
    other.name = "other";
    WorldFixture game(world_of({ramp(1.2, {}), other}, {0, 3, 0.2}));
    game.run(120);
    BOOST_TEST((game.ada().stance == Stance::grounded));
    const double bottom = game.feet().y;
    game.world.jump(game.id);
    BOOST_TEST(near(game.max_over(60, [&] { return game.feet().y - bottom; }), 25 / (2 * g), 0.01));
}

BOOST_AUTO_TEST_CASE(stands_on_round_shapes) {
    for (const ShapeType type : {ShapeType::sphere, ShapeType::capsule, ShapeType::cylinder}) {
        EntityDef post = solid("post", {}, {});
        post.shape = {.type = type, .radius = 1, .height = 5};
        WorldFixture game(world_of({post}, {0, 4, 0}));
        game.run(60);
        BOOST_TEST(near(game.feet(), {0, type == ShapeType::sphere ? 1 : 2.5, 0}, 1e-5));
    }
}

BOOST_AUTO_TEST_CASE(a_spawn_point_inside_something_gives_a_free_spot) {
    BOOST_TEST(near(WorldFixture(world_of({ground()}, {0, -0.2, 0})).feet(), {}, 1e-5));
    BOOST_TEST(near(WorldFixture(world_of({ground(), solid("rock", {6, 6, 6}, {})})).feet(), {0, 3, 0}, 1e-5));
}

BOOST_AUTO_TEST_CASE(characters_pass_through_one_another) {
    WorldDef def = world_of({ground()});
    def.spawn_points.push_back({{0, 0, -2}, 1.0});
    WorldFixture game(def);
    game.world.add_character("bob");
    game.steer(0, 1);
    game.run(60);
    BOOST_TEST(near(game.feet(), {0, 0, -5}, 1e-6));
    BOOST_TEST(near(game["bob"].pose.position, {0, 0, -2}, 1e-6));
    BOOST_TEST(near(yaw_of(game["bob"].pose.rotation), 1, 1e-9));
}

BOOST_AUTO_TEST_CASE(pushes_a_crate_but_not_a_helicopter) {
    WorldFixture light(world_of({ground(), crate("crate", {0, 0.5, -2})}));
    light.steer(0, 1);
    light.run(120);
    BOOST_TEST(light["crate"].pose.position.z < -7);
    BOOST_TEST(near(light.feet().z - light["crate"].pose.position.z, 0.8, 0.1));

    WorldFixture heavy(world_of({ground(), helicopter("craft", {0, 0.75, -5})}));
    heavy.steer(0, 1);
    heavy.run(120);
    BOOST_TEST(near(heavy["craft"].pose.position, {0, 0.75, -5}, 0.01));
    BOOST_TEST(near(heavy.feet(), {0, 0, -2.2}, 0.01));
}

BOOST_AUTO_TEST_CASE(stands_on_a_crate) {
    WorldFixture game(world_of({ground(), crate("crate", {0, 0.5, 0})}, {0, 2, 0}));
    game.run(120);
    BOOST_TEST(near(game.feet(), {0, 1, 0}, 0.005));
    BOOST_TEST((game.ada().own_velocity == Vec3{}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
