#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(ladders)

BOOST_AUTO_TEST_CASE(climbs_at_climb_speed_holds_still_and_steps_off_at_the_top) {
    for (const EntityKind kind : {EntityKind::solid, EntityKind::mob}) {
        for (const double pace : {1.0, 0.2}) {
            BOOST_TEST_CONTEXT(name_of(kind) << " at pace " << pace) {
                WorldFixture game(world_of(ladder_wall(kind)));
                game.steer(0, 1);
                game.run(30);
                BOOST_TEST_REQUIRE((game.ada().stance == Stance::climbing));
                const double height = game.feet().y;
                game.run(30);
                BOOST_TEST(near(game.feet().y - height, 1.5, 1e-6));

                game.steer(0, 0);
                const Pose held = game.ada().pose;
                game.run(60);
                BOOST_TEST((game.ada().pose == held));

                game.steer(0, pace);
                game.run(static_cast<int>(80 / pace));
                BOOST_TEST((game.ada().stance == Stance::grounded));
                BOOST_TEST(near(game.feet().y, 4, 1e-4));
                BOOST_TEST(game.feet().z < -3);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(steps_off_at_the_bottom_and_can_walk_away) {
    WorldFixture game(world_of(ladder_wall(EntityKind::solid)));
    game.steer(0, 1);
    game.run(50);
    game.steer(0, -1);
    while (game.ada().stance == Stance::climbing && game.world.tick() < 200) game.run(1);
    BOOST_TEST(near(game.feet().y, 0, 1e-5));

    game.world.place(game.id, {0, 0, -1.6}, {});
    game.world.look(game.id, yaw_rotation(pi));
    game.steer(0, 1);
    game.run(60);
    BOOST_TEST(near(game.feet(), {0, 0, 3.4}, 1e-3));
}

BOOST_AUTO_TEST_CASE(backing_over_the_top_of_a_solid_ladder_climbs_down_it) {
    for (const double pace : {1.0, 0.3}) {
        BOOST_TEST_INFO_SCOPE(pace);
        WorldFixture game(world_of(ladder_wall(EntityKind::solid), {0, 4, -3}));
        game.steer(0, -pace);
        while (game.feet().y > 1e-4 && game.world.tick() < 600) {
            game.run(1);
            BOOST_TEST_REQUIRE((game.ada().stance != Stance::airborne));
        }
        BOOST_TEST(near(game.feet().y, 0, 1e-4));
    }
}

BOOST_AUTO_TEST_CASE(steps_off_at_the_top_whichever_way_it_has_come_to_look) {
    for (const double yaw : {1.5, -2.0, pi}) {
        BOOST_TEST_INFO_SCOPE(yaw);
        WorldFixture game(world_of(ladder_wall(EntityKind::solid)));
        game.steer(0, 1);
        game.run(50);
        game.world.look(game.id, yaw_rotation(yaw));
        while (game.ada().stance == Stance::climbing && game.world.tick() < 600) game.run(1);
        game.steer(0, 0);
        game.run(60);
        BOOST_TEST(near(game.feet().y, 4, 1e-4));
    }
}

BOOST_AUTO_TEST_CASE(a_ladder_taken_from_the_side_leads_through_the_hole_above) {
    for (const double side : {-1.0, 1.0}) {
        BOOST_TEST_INFO_SCOPE(side);
        const TileLayer layer = tiles(PlaneKind::wall, {"##H##", "..H..", "..H..", "..H..", "#####"}, {0, -4});
        WorldFixture game(world_of({}, {2.5 + 2 * side, 0, 0}, {layer}));
        game.world.look(game.id, yaw_rotation(side * pi / 2));
        game.steer(0, 1);
        while (game.feet().y < 4 - 1e-4 && game.world.tick() < 200) game.run(1);
        game.steer(0, 0);
        game.run(30);
        BOOST_TEST(near(game.feet().y, 4, 1e-4));
    }
}

BOOST_AUTO_TEST_CASE(a_jump_lets_go) {
    WorldFixture game(world_of(ladder_wall(EntityKind::solid)));
    game.steer(0, 1);
    game.run(50);
    game.world.jump(game.id);
    game.run(10);
    BOOST_TEST((game.ada().stance == Stance::airborne));
    game.steer(0, 0);
    game.run(120);
    BOOST_TEST(near(game.feet().y, 0, 1e-5));
}

BOOST_AUTO_TEST_CASE(keeps_its_place_on_the_ladder_of_a_turning_ship) {
    EntityDef ladder = part("ladder", "deck", {1, 6, 0.1}, {0, 3.25, -1});
    ladder.climbable = true;
    WorldFixture game(world_of({deck({4, 0, 1}, {0, 0.3, 0}), ladder}));
    game.steer(0, 1);
    game.run(60);
    game.steer(0, 0);
    BOOST_TEST_REQUIRE((game.ada().stance == Stance::climbing));
    BOOST_TEST((game.ada().carrier == game["deck"].id));
    BOOST_TEST(game.drift("ada", 1200) < 1e-4);
    BOOST_TEST((game.ada().own_velocity == Vec3{}));
}

BOOST_AUTO_TEST_CASE(a_tile_ladder_leads_up_through_a_floor_and_down_again) {
    // It crosses the border between two chunks, at height 0.
    TileLayer layer = tiles(PlaneKind::wall, {"#H#", ".H.", ".H.", ".H.", ".H.", "###"}, {0, -3});
    layer.depth = 20;
    WorldFixture game(world_of({}, {1.5, -2, 0}, {layer}));
    game.steer(0, 1);
    game.run(60);
    BOOST_TEST(near(game.feet(), {1.5, 1, 0}, 1e-5));
    game.run(45);
    game.steer(0, 0);
    game.run(60);
    BOOST_TEST((game.ada().stance == Stance::grounded));
    BOOST_TEST(near(game.feet().y, 3, 1e-4));

    game.steer(0, -1);
    game.run(60);
    BOOST_TEST((game.ada().stance == Stance::climbing));
    BOOST_TEST(near(game.feet().y, 0, 1e-4));
    game.run(50);
    BOOST_TEST((game.ada().stance == Stance::grounded));
    BOOST_TEST(near(game.feet().y, -2, 1e-4));
}

BOOST_AUTO_TEST_CASE(a_tile_ladder_on_a_floor_plane_leads_onto_the_wall_behind_it) {
    TileLayer layer = tiles(PlaneKind::floor, {"#", "#", "#", "#", "#", "#", "H"});
    layer.depth = 3;
    WorldFixture game(world_of({ground()}, {0.5, 0, 9}, {layer}));
    game.steer(0, 1);
    game.run(120);
    BOOST_TEST((game.ada().stance == Stance::grounded));
    BOOST_TEST(near(game.feet().y, 3, 1e-4));
    BOOST_TEST(game.feet().z < 5);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
