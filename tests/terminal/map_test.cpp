#include "client_sample/terminal/map/map.hpp"

#include <numbers>

#include <boost/test/unit_test.hpp>

#include "client_sample/terminal/play/hud_text.hpp"
#include "tests/terminal/test_scene.hpp"

namespace helipad::terminal {
namespace {

// The player is at column 20 and row 10, a column is 1 m and a row 2 m.
struct MapFixture : testing::TestScene {
    [[nodiscard]] Canvas draw(int columns = 41, int rows = 21) const {
        const Viewport viewport({}, 1, columns, rows);
        Canvas canvas = draw_top_view(context(), viewport);
        draw_markers(canvas, context(), viewport, {});
        return canvas;
    }

    [[nodiscard]] std::string at(int column, int row) const { return draw().at({column, row}).text; }

    [[nodiscard]] std::string row_of(int row) const {
        const Canvas canvas = draw();
        std::string text;
        for (int column = 0; column < canvas.columns(); ++column) text += canvas.at({column, row}).text;
        return text;
    }
};

BOOST_FIXTURE_TEST_SUITE(map, MapFixture)

BOOST_AUTO_TEST_CASE(shapes_are_as_high_as_geometry_says, *boost::unit_test::tolerance(1e-9)) {
    const Pose raised{{0, 10, 0}, {}};
    const Pose on_its_side{{0, 10, 0}, rotation_from_vector({0, 0, std::numbers::pi / 2})};
    const Pose on_its_edge{{0, 10, 0}, rotation_from_vector({0, 0, std::numbers::pi / 4})};
    const Shape cylinder{.type = ShapeType::cylinder, .radius = 5, .height = 20};
    const Shape capsule{.type = ShapeType::capsule, .radius = 5, .height = 20};
    BOOST_TEST(vertical_interval({.size = {2, 2, 2}}, on_its_edge, {}).value().high == 10 + std::numbers::sqrt2);
    BOOST_TEST(vertical_interval({.type = ShapeType::sphere, .radius = 5}, raised, {3, 0, 0}).value().low == 6.0);
    BOOST_TEST(vertical_interval(cylinder, raised, {3, 0, 0}).value().high == 20.0);
    BOOST_TEST(vertical_interval(cylinder, on_its_side, {9, 0, 4}).value().high == 13.0);
    BOOST_TEST(vertical_interval(capsule, raised, {3, 0, 0}).value().high == 19.0);
    BOOST_TEST(vertical_interval(capsule, on_its_side, {9, 0, 0}).value().high == 13.0);
    BOOST_TEST(!vertical_interval(cylinder, raised, {4, 0, 4}));
}

BOOST_AUTO_TEST_CASE(north_is_up_and_the_arrow_is_the_heading) {
    add("crab", "mob", {0.2, 0.2, 0.2}, {7, 0, -8});
    entity(1).pose.rotation = yaw_rotation(-std::numbers::pi / 2);
    BOOST_TEST(at(20, 10) == "@");
    BOOST_TEST(at(21, 10) == "→");
    BOOST_TEST(at(27, 6) == "*");
}

BOOST_AUTO_TEST_CASE(a_turned_wall_is_drawn_turned) {
    add("wall", "solid", {30, 3, 3}, {0, 1.5, 0}, yaw_rotation(std::numbers::pi / 4));
    BOOST_TEST(at(28, 6) == "#");
    BOOST_TEST(at(12, 14) == "#");
    BOOST_TEST(at(12, 6) == " ");
    BOOST_TEST(at(28, 14) == " ");
}

BOOST_AUTO_TEST_CASE(the_highest_thing_shows_unless_it_is_a_roof_over_the_player) {
    add("crate", "crate", {3, 1, 4}, {5, 0.5, 0});
    add("ground", "solid", {100, 1, 100}, {0, -0.5, 0});
    const std::uint32_t roof = add("roof", "solid", {20, 1, 20}, {0, 5, 0});
    BOOST_TEST(at(25, 10) == "x");
    entity(roof).pose.position.x = 12;
    BOOST_TEST(at(25, 10) == "#");
}

BOOST_AUTO_TEST_CASE(a_ladder_shows_in_a_wall_of_tiles_however_thin) {
    TileLayer& layer = terrain.tile_layers["wall"];
    layer.plane = {.kind = PlaneKind::wall, .origin = {1.5, 2, -6.3}, .pixels_per_meter = 16};
    layer.depth = 0.1;
    layer.tiles = {{.name = "brick", .solid = true}, {.name = "ladder", .climbable = true}};
    for (int x = 0; x < 5; ++x) layer.set({x, 0}, 1);
    layer.set({3, 1}, 2);
    BOOST_TEST(at(25, 7) == "H");
    BOOST_TEST(at(23, 7) == "▀");
}

BOOST_AUTO_TEST_CASE(an_arrow_points_to_the_nearest_helicopter_with_a_free_seat) {
    seat(add("bob", "character", {}, {0, 0, 500}), add("taken", "helicopter", {2, 2, 2}, {-30, 0, 0}));
    add("free", "helicopter", {2, 2, 2}, {50, 0, 0});
    add("far", "helicopter", {2, 2, 2}, {-90, 0, 0});
    BOOST_TEST(row_of(10) == std::string(20, ' ') + "@" + std::string(9, ' ') + "→ free 50 m");
}

BOOST_AUTO_TEST_CASE(a_seat_is_offered_only_within_reach) {
    add("hawk", "helicopter", {2, 2, 2}, {3, 0, 4});
    BOOST_TEST(prompt_text(context(), nullptr, 5.1) == "E boards hawk");
    BOOST_TEST(prompt_text(context(), nullptr, 4.9) == "");
}

BOOST_AUTO_TEST_CASE(height_is_measured_from_the_skids_to_what_is_below) {
    add("ground", "solid", {100, 1, 100}, {0, -0.5, 0});
    add("roof", "solid", {10, 4, 10}, {0, 2, 0});
    const std::uint32_t hawk = add("hawk", "helicopter", {2, 2, 5}, {0, 11, 0});
    description(add("skid", "solid", {2, 1, 2}, {0, 10, 0})).set_parent(hawk);
    seat(1, hawk);
    entity(hawk).velocity = {3, -0.01, 4};
    BOOST_TEST(instruments_text(context()) ==
               "altitude   9.5 m  height   5.5 m  speed  5.0 m/s  climb +0.0 m/s  facing N");
}

BOOST_AUTO_TEST_CASE(the_map_widens_with_height_and_does_not_flicker) {
    add("ground", "solid", {100, 1, 100}, {0, -0.5, 0});
    const std::uint32_t hawk = add("hawk", "helicopter", {2, 2, 5}, {});
    seat(1, hawk);
    Zoom zoom;
    const auto scale_at = [&](double height) {
        entity(hawk).pose.position.y = height;
        zoom.update(context());
        return zoom.metres_per_column();
    };
    const double on_the_ground = scale_at(1);
    for (int height = 2; height < 50; ++height) {
        const double scale = scale_at(height);
        BOOST_TEST(scale_at(height - 0.3) == scale);
    }
    BOOST_TEST(scale_at(50) > 3 * on_the_ground);
}

BOOST_AUTO_TEST_CASE(other_peoples_text_cannot_steer_the_terminal) {
    add("\x1b[2J", "character", {}, {4, 0, 0});
    BOOST_TEST(row_of(11).find("\\u001b[2J") != std::string::npos);
    v1::ServerMessage message;
    message.mutable_refusal()->set_reason(v1::Refusal::NOT_ALLOWED);
    message.mutable_refusal()->set_message("ride");
    message.mutable_refusal()->set_count(3);
    message.mutable_refusal()->set_detail("a\rb");
    BOOST_TEST(toast_for(message, scene, 1).value().text == "ride refused 3 times (NOT_ALLOWED): a\\u000db");
}

BOOST_AUTO_TEST_CASE(long_text_is_cut_between_characters) {
    BOOST_TEST(truncate_text("harbour", 7) == "harbour");
    BOOST_TEST(truncate_text("harbour", 5) == "harb…");
    BOOST_TEST(truncate_text("港港港", 4) == "港…");
}

BOOST_AUTO_TEST_CASE(a_canvas_may_be_of_any_size) {
    add("ground", "solid", {1e9, 1, 1e9}, {0, -0.5, 0});
    add("hawk", "helicopter", {2, 2, 2}, {50, 0, 0});
    BOOST_TEST(draw(1, 1).at({0, 0}).text == "@");
    BOOST_TEST(draw(0, 5).columns() == 0);
    BOOST_TEST(draw(5, -3).rows() == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
