#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(tile_collisions)

namespace {

// A level floor 1,100 cells long with its top at height 0, along +X from x = -50, through z = 0.5. On a floor plane
// one side is ragged, so that neighbouring cells do not merge into one block.
TileLayer long_floor(PlaneKind kind) {
    TileLayer layer = tiles(kind, {});
    layer.plane.origin = kind == PlaneKind::floor ? Vec3{0, -1, -1} : Vec3{0, 0, 0.5};
    layer.depth = kind == PlaneKind::floor ? 1 : 4;
    for (std::int32_t x = -50; x < 1050; ++x) {
        if (kind == PlaneKind::wall) {
            layer.set({x, 0}, 1);
        } else {
            for (std::int32_t y = x % 2 == 0 ? 0 : 1; y < 3; ++y) layer.set({x, y}, 1);
        }
    }
    return layer;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_character_crosses_a_thousand_seams_without_a_hop_or_a_loss_of_speed) {
    for (const PlaneKind kind : {PlaneKind::floor, PlaneKind::wall}) {
        WorldFixture game(world_of({}, {-20, 0, 0.5}, {long_floor(kind)}));
        game.steer(1, 0);
        BOOST_TEST(game.max_over(12'000, [&] {
            return std::abs(game.feet().y) + distance(game.ada().velocity, {5, 0, 0});
        }) < 1e-5);
        BOOST_TEST(near(game.feet(), {980, 0, 0.5}, 1e-5));
    }
}

BOOST_AUTO_TEST_CASE(a_character_slides_along_a_tile_wall_without_catching) {
    WorldFixture game(
        world_of({ground()}, {-20, 0, 3.3}, {tiles(PlaneKind::floor, {std::string(200, '#')}, {-50, 2})}));
    game.steer(0.8, 0.6);
    game.run(1200);
    BOOST_TEST(near(game.feet(), {60, 0, 3.3}, 1e-3));
}

BOOST_AUTO_TEST_CASE(a_crate_slides_over_seams_as_over_one_slab) {
    for (const PlaneKind kind : {PlaneKind::floor, PlaneKind::wall}) {
        WorldFixture game(world_of({crate("crate", {-20, 0.498, 0.9}, {40, 0, 0})}, {-40, 0, 0.5}, {long_floor(kind)}));
        BOOST_TEST(game.max_over(420, [&] { return std::abs(game["crate"].pose.position.y - 0.5); }) < 0.005);
        BOOST_TEST(near(game["crate"].pose.position.x, -20 + 40 * 40 / (2 * 0.6 * g), 0.5));
    }
}

BOOST_AUTO_TEST_CASE(a_wall_that_rises_from_the_floor_stops_everything) {
    TileLayer layer = tiles(PlaneKind::wall, {".......#", ".......#", "########"}, {0, -2});
    layer.depth = 8;
    WorldFixture game(world_of({crate("crate", {4, 0.5, 2}, {8, 0, 0})}, {1, 0, -2}, {layer}));
    game.steer(1, 0);
    game.run(180);
    BOOST_TEST(near(game.feet(), {6.7, 0, -2}, 1e-3));
    BOOST_TEST(near(game["crate"].pose.position, {6.5, 0.5, 2}, 0.1));
}

BOOST_AUTO_TEST_CASE(a_character_senses_the_layers_near_it) {
    TileLayer far_below = tiles(PlaneKind::floor, {"*****"});
    far_below.name = "cellar";
    far_below.plane.origin.y = -10;
    WorldFixture game(world_of({ground()}, {0.5, 0, 0.5}, {tiles(PlaneKind::floor, {"..*.."}), far_below}));
    game.steer(1, 0);
    game.run(14);  // its edge is at 1.97
    BOOST_TEST(game.events<TileCrossing>().empty());
    game.run(1);
    const auto entered = game.events<TileCrossing>();
    BOOST_TEST_REQUIRE(entered.size() == 1U);
    BOOST_TEST(
        (entered[0].entered && entered[0].cell == Cell{2, 0} && entered[0].layer == game.world.find_layer("tiles")));
    game.run(60);
    const auto left = game.events<TileCrossing>();
    BOOST_TEST_REQUIRE(left.size() == 1U);
    BOOST_TEST((!left[0].entered && left[0].entity == game.id));
}

BOOST_AUTO_TEST_CASE(the_floor_underfoot_is_touched_and_not_entered) {
    WorldFixture game(world_of({}, {0.5, 1, 0}, {tiles(PlaneKind::wall, {"########"})}));
    game.steer(1, 0);
    game.run(60);
    BOOST_TEST(game.events<TileCrossing>().empty());
}

BOOST_AUTO_TEST_CASE(a_sensor_with_its_own_shapes_reports_each_cell_once_and_turns_with_its_entity) {
    EntityDef probe = mob("probe", {0.5, 50, 0.5});
    const Shape2D ahead = Shape2D::circle(4).transformed({32, 0}, 0, 1);
    probe.tile_sensor = {"tiles", {ahead, ahead}};
    WorldFixture game(world_of({probe}, {40, 0, 40}, {tiles(PlaneKind::floor, {"*.*", "...", "*.."})}));
    game.run(1);
    const auto first = game.events<TileCrossing>();
    BOOST_TEST_REQUIRE(first.size() == 1U);
    BOOST_TEST((first[0].cell == Cell{2, 0}));

    game.world.place(game["probe"].id, {0.5, 50, 0.5}, yaw_rotation(-pi / 2));
    game.run(1);
    const auto second = game.events<TileCrossing>();
    BOOST_TEST_REQUIRE(second.size() == 2U);
    BOOST_TEST((!second[0].entered && second[1].entered && second[1].cell == Cell{0, 2}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
