#include <numbers>
#include <string>

#include <boost/test/unit_test.hpp>

#include "client_sample/terminal/controls/walk_controls.hpp"
#include "client_sample/terminal/map/map.hpp"
#include "tests/terminal/test_scene.hpp"

namespace helipad::terminal {
namespace {

using namespace std::chrono_literals;

// A square of 8 m about the origin, which rises from `low` in the west to `high` in the east.
Mesh ramp_mesh(double low, double high) {
    return {{{-4, low, -4}, {-4, low, 4}, {4, high, 4}, {4, high, -4}}, {{0, 1, 2}, {0, 2, 3}}};
}

struct LevelMapFixture : testing::TestScene {
    // Tiles of a metre, whose row 0 is just under the player's feet.
    TileLayer& add_layer(const Plane& plane) {
        TileLayer& layer = terrain.tile_layers["level"];
        layer.plane = plane;
        layer.tiles = {{.name = "earth", .solid = true},
                       {.name = "slope", .solid = true, .polygons = {{{{0, 16}, {16, 0}, {16, 16}}}}},
                       {.name = "ledge", .solid = true, .polygons = {{{{0, 0}, {16, 0}, {16, 1}, {0, 1}}, true}}},
                       {.name = "ladder", .climbable = true},
                       {.name = "bush"}};
        return layer;
    }

    static std::string text_of(const Canvas& canvas) {
        std::string text = "\n";
        for (ScreenPos pos; pos.row < canvas.rows(); ++pos.row) {
            for (pos.column = 0; pos.column < canvas.columns(); ++pos.column) text += canvas.at(pos).text;
            text += "|\n";
        }
        return text;
    }
};

BOOST_FIXTURE_TEST_SUITE(map_geometry, LevelMapFixture)

BOOST_AUTO_TEST_CASE(a_side_view_has_slopes_ledges_and_ladders_whichever_way_its_wall_faces) {
    for (const double yaw : {0.0, std::numbers::pi / 2, 2.5}) {
        const Plane wall{.kind = PlaneKind::wall, .yaw = yaw, .pixels_per_meter = 16};
        TileLayer& layer = add_layer(wall);
        for (int x = -4; x < 4; ++x) layer.set({x, 0}, 1);
        layer.set({2, -1}, 2);
        layer.set({3, -1}, 1);
        layer.set({-2, -3}, 3);
        for (int y = -3; y < 0; ++y) layer.set({-4, y}, 4);
        layer.set({0, -1}, 5);
        entity(1).shape = {.type = ShapeType::capsule, .height = 1.8};
        entity(1).pose = {wall.to_world({4, 0}), yaw_rotation(yaw - std::numbers::pi / 2)};

        const Viewport viewport(wall.to_world({0, -16}), 0.5, 16, 4, wall);
        Canvas canvas = draw_side_view(context(), viewport);
        draw_markers(canvas, context(), viewport, {});
        BOOST_TEST(text_of(canvas) ==
                   "\n"
                   "HH  --          |\n"
                   "HH      @→      |\n"
                   "HH      A   ▄▀▀▀|\n"
                   "▀▀▀▀▀▀▀▀▀▀▀▀####|\n");
        BOOST_TEST(canvas.at({9, 2}).background != canvas.at({10, 2}).background);  // the bush
    }
}

BOOST_AUTO_TEST_CASE(height_is_measured_to_a_slope_and_not_to_its_cell, *boost::unit_test::tolerance(1e-6)) {
    add_layer({.kind = PlaneKind::wall, .pixels_per_meter = 16}).set({40, -1}, 2);
    entity(1).pose.position = {40.25, 3, 0};
    BOOST_TEST(context().below.value().height == 0.25);
}

BOOST_AUTO_TEST_CASE(inside_a_mesh_the_floor_is_below_and_the_roof_is_not, *boost::unit_test::tolerance(1e-6)) {
    Mesh house = ramp_mesh(0, 2);
    house.vertices.insert(house.vertices.end(), {{-4, 9, -4}, {0, 9, 9}, {9, 9, -4}});
    house.triangles.push_back({4, 5, 6});
    entity(add("house", "solid", {}, {})).shape = mesh_shape(house);
    entity(1).pose.position = {2, 4, 1};
    BOOST_TEST(context().below.value().height == 1.5);
    BOOST_TEST(draw_top_view(context(), Viewport({}, 1, 21, 11)).at({11, 5}).text == " ");
}

BOOST_AUTO_TEST_CASE(from_above_a_mesh_shows_its_triangles_and_its_upright_walls) {
    const Mesh ruin{{{-8, 3, -8}, {-8, 3, 8}, {-1, 3, -8}, {5, 0, -8}, {5, 0, 8}, {5, 4, 0}}, {{0, 1, 2}, {3, 4, 5}}};
    entity(add("ruin", "solid", {}, {})).shape = mesh_shape(ruin);
    const Canvas canvas = draw_top_view(context(), Viewport({}, 1, 21, 11));
    BOOST_TEST(canvas.at({4, 3}).text == "#");
    BOOST_TEST(canvas.at({8, 8}).text == " ");
    BOOST_TEST(canvas.at({15, 5}).text == "#");
}

BOOST_AUTO_TEST_CASE(from_the_side_up_climbs_and_down_and_then_space_is_a_drop) {
    constexpr auto grounded = client::Stance::grounded;
    const Time start = Time{} + 1h;
    WalkControls walk_controls;
    walk_controls.press(parse_key("W").value(), start);
    BOOST_TEST((walk_controls.update_side_view(grounded, start) == Vec2{0, 1}));
    walk_controls.press(parse_key("A").value(), start);
    BOOST_TEST((walk_controls.update_side_view(grounded, start) == Vec2{-1, 0}));
    walk_controls.press(parse_key("x").value(), start);

    walk_controls.press(parse_key("s").value(), start + 1s);
    walk_controls.press(parse_key(" ").value(), start + 1500ms);
    BOOST_TEST((walk_controls.update_side_view(grounded, start + 1500ms) == Vec2{0, -1}));
    walk_controls.press(parse_key(" ").value(), start + 3s);
    BOOST_TEST((walk_controls.update_side_view(grounded, start + 3s) == Vec2{}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
