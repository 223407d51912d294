#include "server/formats/import/level/extrusion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/formats/import/level/import_helpers.hpp"

namespace helipad::formats {
namespace {

bool inside_by_crossings(const std::vector<Vec2>& polygon, Vec2 point) {
    bool inside = false;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec2 a = polygon[i];
        const Vec2 b = polygon[(i + 1) % polygon.size()];
        if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x))
            inside = !inside;
    }
    return inside;
}

void check_covered_once(const std::vector<Vec2>& polygon, std::mt19937& random) {
    const auto pieces = decompose_convex(polygon);
    std::uniform_real_distribution<double> coordinate(-10, 10);
    for (int i = 0; i < 100; ++i) {
        const Vec2 point{coordinate(random), coordinate(random)};
        const auto covers = std::ranges::count_if(pieces, [&](const auto& piece) { return encloses(piece, point); });
        BOOST_TEST_REQUIRE(covers == (inside_by_crossings(polygon, point) ? 1 : 0));
    }
}

std::vector<Vec2> star(int corners, double least_radius, std::mt19937& random) {
    std::vector<Vec2> polygon;
    for (int i = 0; i < corners; ++i) {
        const double angle = 2 * std::numbers::pi * i / corners;
        polygon.push_back(Vec2{std::cos(angle), std::sin(angle)} *
                          std::uniform_real_distribution<double>(least_radius, 10)(random));
    }
    return polygon;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(extrusion)

BOOST_AUTO_TEST_CASE(pieces_cover_a_polygon_of_either_winding_exactly_once) {
    std::mt19937 random(1);
    for (int corners = 3; corners < 60; ++corners) {
        std::vector<Vec2> polygon = star(corners, 1, random);
        if (corners % 2 == 0) std::ranges::reverse(polygon);
        check_covered_once(polygon, random);
    }
    check_covered_once({{-8, -8}, {8, -8}, {8, 8}, {-8, 8}, {-8, -8}, {-4, -4}, {-4, 4}, {4, 4}, {4, -4}, {-4, -4}},
                       random);
    check_covered_once({{0, 0}, {2, 0}, {2, 2}, {4, 2}, {4, 4}, {6, 4}, {6, 6}, {3, 6}, {0, 6}, {0, 0}}, random);
}

BOOST_AUTO_TEST_CASE(a_convex_polygon_stays_whole_while_a_hull_can_hold_it) {
    std::mt19937 random(1);
    BOOST_TEST(decompose_convex(star(100, 10, random)).size() == 1U);
    const auto pieces = decompose_convex(star(300, 10, random));
    BOOST_TEST(pieces.size() >= 3U);
    for (const auto& piece : pieces) BOOST_TEST(2 * piece.size() <= max_hull_vertices);
}

BOOST_AUTO_TEST_CASE(a_line_and_a_bow_tie_have_no_pieces) {
    BOOST_TEST(decompose_convex(std::vector<Vec2>{{0, 0}, {1, 1}, {3, 3}}).empty());
    BOOST_TEST(decompose_convex(std::vector<Vec2>{{0, 0}, {4, 4}, {4, 0}, {0, 2}}).empty());
}

BOOST_AUTO_TEST_CASE(a_rectangle_becomes_a_box_that_stands_on_a_floor_or_straddles_a_wall) {
    const std::vector<Vec2> corners{{32, 32}, {32, 64}, {96, 64}, {96, 32}};
    const PlacedShape floor = extrude_polygon({.kind = PlaneKind::floor}, corners, 3).value();
    BOOST_TEST(is_near(floor.shape.size, {2, 3, 1}));
    BOOST_TEST(is_near(floor.pose.position, {2, 1.5, 1.5}));
    const PlacedShape wall = extrude_polygon({.kind = PlaneKind::wall}, corners, 3).value();
    BOOST_TEST(is_near(wall.shape.size, {2, 1, 3}));
    BOOST_TEST(is_near(wall.pose.position, {2, -1.5, 0}));
}

BOOST_AUTO_TEST_CASE(a_prism_faces_outwards_whatever_its_plane_and_winding) {
    std::vector<Vec2> corners{{0, 0}, {64, 32}, {0, 32}};
    for (const PlaneKind kind : {PlaneKind::floor, PlaneKind::floor, PlaneKind::wall, PlaneKind::wall}) {
        std::ranges::reverse(corners);
        const PlacedShape prism = extrude_polygon({.kind = kind}, corners, 3).value();
        const std::vector<Vec3>& at = prism.shape.mesh->vertices;
        double volume = 0;
        for (const Triangle& face : prism.shape.mesh->triangles)
            volume += dot(at[face[0]], cross(at[face[1]], at[face[2]])) / 6;
        BOOST_TEST(volume == 3.0, boost::test_tools::tolerance(1e-9));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::formats
