#include <numbers>
#include <random>

#include <boost/test/unit_test.hpp>

#include "core/math/spatial_index.hpp"
#include "core/math/tile_layer.hpp"

namespace helipad {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;

struct RandomValues {
    double between(double least, double most) { return std::uniform_real_distribution(least, most)(engine); }
    Bounds box(double spread, double largest) {
        const Vec3 corner{between(-spread, spread), between(-spread, spread) / 10, between(-spread, spread)};
        const double size = std::exp(between(std::log(0.1), std::log(largest)));
        return {corner, corner + Vec3{between(0, size), between(0, size), between(0, size)}};
    }

    std::mt19937 engine;
};

std::size_t cell_count(const Shape2D& shape) {
    return TileLayer{}.cells_under(shape).value_or(std::vector<Cell>{}).size();
}

bool same_box(const Bounds& a, const Bounds& b) {
    return distance(a.min, b.min) < 1e-6 && distance(a.max, b.max) < 1e-6;
}

BOOST_AUTO_TEST_SUITE(shapes)

BOOST_AUTO_TEST_CASE(planes_lay_pixels_out_in_the_world) {
    const Plane floor{.origin = {1, 2, 3}};
    const Plane wall{.kind = PlaneKind::wall, .yaw = quarter_turn};
    BOOST_TEST(distance(floor.to_world({32, 64}), {2, 2, 5}) < 1e-12);
    BOOST_TEST(distance(wall.to_world({32, 64}), {0, -2, -1}) < 1e-12);
    BOOST_TEST(distance(wall.normal(), {1, 0, 0}) < 1e-12);
    BOOST_TEST(distance(floor.rotation_for(quarter_turn) * right_axis, {0, 0, 1}) < 1e-12);
    BOOST_TEST(distance(wall.rotation_for(quarter_turn) * right_axis, {0, -1, 0}) < 1e-12);
}

BOOST_AUTO_TEST_CASE(bounds_fit_a_shape_on_its_side) {
    const Pose lying{{}, rotation_from_vector({0, 0, quarter_turn})};
    const Bounds expected{{-2, -0.5, -0.5}, {2, 0.5, 0.5}};
    BOOST_TEST(same_box(bounds_of({.size = {1, 4, 1}}, lying), expected));
    BOOST_TEST(same_box(bounds_of({.type = ShapeType::capsule, .height = 4}, lying), expected));
    BOOST_TEST(same_box(bounds_of({.type = ShapeType::cylinder, .height = 4}, lying), expected));
}

BOOST_AUTO_TEST_CASE(an_outline_is_the_shadow_on_the_plane) {
    const Plane wall{.kind = PlaneKind::wall};
    const Shape drum{.type = ShapeType::cylinder, .radius = 2, .height = 4};
    BOOST_TEST(cell_count(project_onto(wall, drum, {})) == 64U);
    BOOST_TEST(cell_count(project_onto(Plane{}, drum, {})) == 60U);  // a disc misses the four corners
    BOOST_TEST(cell_count(project_onto(wall, {.size = {1, 2, 30}}, {})) == 8U);
    BOOST_TEST(cell_count(project_onto(wall, {.type = ShapeType::capsule, .height = 3}, {})) == 12U);
}

BOOST_AUTO_TEST_CASE(touching_is_not_overlap) {
    BOOST_TEST(cell_count(Shape2D::rectangle({32, 16}).transformed({16, 8}, 0, 1)) == 2U);
    BOOST_TEST(cell_count(Shape2D::rectangle({16, 32}).transformed({16, 8}, quarter_turn, 1)) == 2U);
    BOOST_TEST(cell_count(Shape2D::circle(8).transformed({8, 8}, 0, 1)) == 1U);
    BOOST_TEST(cell_count(Shape2D::convex({{0, 32}, {32, 0}, {4, 4}, {0, 0}})) == 3U);
}

BOOST_AUTO_TEST_CASE(a_query_past_the_limit_has_no_answer) {
    const TileLayer layer;
    BOOST_TEST(cell_count(Shape2D::rectangle({1024, 1024})) == 4096U);
    BOOST_TEST(!layer.cells_under(Shape2D::rectangle({1025, 1024})));
    BOOST_TEST(!layer.cells_under(Shape2D::circle(1e300)));
    BOOST_TEST(!layer.cells_under(Shape2D::circle(1).transformed({1e30, 0}, 0, 1)));
}

BOOST_AUTO_TEST_CASE(a_query_finds_what_testing_every_cell_finds) {
    RandomValues random{std::mt19937(1)};
    for (int round = 0; round < 200; ++round) {
        std::vector<Vec2> points(1 + static_cast<std::size_t>(round % 7));
        for (Vec2& point : points) point = {random.between(-60, 60), random.between(-60, 60)};
        Shape2D shape = Shape2D::convex(points);
        shape.radius = round % 2 == 0 ? 0 : random.between(0, 30);
        std::vector<Cell> expected;
        for (int x = -7; x < 7; ++x)
            for (int y = -7; y < 7; ++y)
                if (overlaps(shape, {{x * 16.0, y * 16.0}, {x * 16.0 + 16, y * 16.0 + 16}})) expected.push_back({x, y});
        BOOST_TEST(!expected.empty());
        BOOST_TEST((TileLayer{}.cells_under(shape) == expected), "round " << round);
    }
}

BOOST_AUTO_TEST_CASE(a_layer_keeps_only_chunks_with_tiles) {
    TileLayer layer{.tiles = {{.name = "rock"}}};
    layer.set({-1, -33}, 1);
    BOOST_TEST(layer.chunks.contains({-1, -2}));
    BOOST_TEST(layer.at({-1, -33}) == layer.tiles.data());
    BOOST_TEST(layer.at({-1, -34}) == nullptr);
    layer.set({-1, -33}, 0);
    BOOST_TEST(layer.chunks.empty());
}

BOOST_AUTO_TEST_CASE(tiles_rise_from_a_floor_and_straddle_a_wall) {
    BOOST_TEST(same_box(TileLayer{.depth = 2}.chunk_bounds({1, 0}), {{16, 0, 0}, {32, 2, 16}}));
    const TileLayer wall{.plane = {.kind = PlaneKind::wall}, .depth = 2};
    BOOST_TEST(same_box(wall.chunk_bounds({1, 0}), {{16, -16, -1}, {32, 0, 1}}));
}

BOOST_AUTO_TEST_CASE(the_index_finds_what_testing_every_box_finds) {
    RandomValues random{std::mt19937(2)};
    SpatialIndex index(8);
    std::size_t hits = 0;
    for (const auto& [count, spread] : {std::pair{2000U, 300.0}, {0U, 1.0}, {1U, 1.0}, {500U, 20.0}, {500U, 1e9}}) {
        std::vector<Bounds> boxes(count);
        for (Bounds& box : boxes) box = random.box(spread, 10'000);
        index.rebuild(boxes);
        for (std::size_t round = 0; round < 100; ++round) {
            // Every other region only touches a box, at its far corner.
            const bool corner = round % 2 == 1 && round < count;
            const Bounds region = corner ? Bounds{boxes[round].max, boxes[round].max} : random.box(spread, 500);
            std::vector<std::uint32_t> expected;
            for (std::uint32_t i = 0; i < count; ++i)
                if (overlaps(boxes[i], region)) expected.push_back(i);
            std::vector<std::uint32_t> found;
            index.find(region, found);
            std::ranges::sort(found);
            BOOST_TEST_REQUIRE((found == expected), count << " boxes, round " << round);
            hits += found.size();
        }
    }
    BOOST_TEST(hits > 1000U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad
