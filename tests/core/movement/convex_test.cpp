#include "core/movement/collision/convex.hpp"

#include <random>

#include <boost/test/unit_test.hpp>

#include "core/movement/collision/capsule.hpp"
#include "core/movement/collision/manifold.hpp"

namespace helipad::sim {
namespace {

// With a base of 2 m square at height 0, and its tip at 1.5.
Mesh pyramid() {
    return {{{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 1.5, 0}},
            {{0, 1, 2}, {0, 2, 3}, {1, 0, 4}, {2, 1, 4}, {3, 2, 4}, {0, 3, 4}}};
}

struct RandomPoses {
    Vec3 vector() { return {spread(random), spread(random), spread(random)}; }
    Pose pose() { return {vector(), rotation_from_vector(vector() * 2)}; }

    std::mt19937_64 random{1};
    std::uniform_real_distribution<double> spread{-1.2, 1.2};
    std::vector<Shape> shapes{{.size = {2, 1, 3}},
                              {.type = ShapeType::sphere},
                              {.type = ShapeType::capsule},
                              {.type = ShapeType::cylinder, .radius = 0.8},
                              convex_shape(pyramid())};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(convex_shapes, RandomPoses)

BOOST_AUTO_TEST_CASE(a_ball_is_as_far_from_each_shape_as_a_character_would_find) {
    const Shape ball{.type = ShapeType::sphere, .radius = 0.3};
    for (const Shape& shape : shapes) {
        for (int i = 0; i < 200; ++i) {
            const Pose place = pose();
            const Vec3 centre = vector();
            const auto found = separation_of({&ball, {centre}}, {&shape, place}, 10);
            const double expected = gap_between(sphere_at(centre, ball.radius), shape, place).distance;
            BOOST_TEST_REQUIRE(found.has_value());
            // Rounding takes up to 15 mm off a corner, and a deep overlap of round things is found roughly.
            BOOST_TEST_REQUIRE(std::abs(found->distance - expected) < (expected > -ball.radius ? 0.015 : 0.1));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_box_is_as_far_from_a_facet_whichever_comes_first) {
    const Shape& box = shapes.front();
    int apart = 0;
    for (int i = 0; i < 2000; ++i) {
        const Shape sheet = mesh_shape({{vector() / 3, vector() / 3, vector() / 3}, {{0, 1, 2}}});
        const Convex facet{&sheet, pose(), sheet.facets->all().data()};
        const Convex solid{&box, pose()};
        const auto found = separation_of(solid, facet, 10);
        const auto reversed = separation_of(facet, solid, 10);
        if (!reversed || reversed->distance < 0) continue;
        ++apart;
        BOOST_TEST_REQUIRE(std::abs(found.value().distance - reversed->distance) < 1e-5);
        BOOST_TEST_REQUIRE(distance(found->normal, -reversed->normal) < 0.01);
    }
    BOOST_TEST(apart > 500);
}

BOOST_AUTO_TEST_CASE(any_shape_is_as_deep_in_a_wide_floor_as_its_lowest_point) {
    const Shape floor{.size = {4000, 10, 4000}};
    for (const Shape& shape : shapes) {
        for (int i = 0; i < 200; ++i) {
            const Pose place = i == 0 ? Pose{} : pose();
            const auto found = separation_of({&shape, place}, {&floor, {{0, -5, 0}}}, 10);
            BOOST_TEST_REQUIRE(found.has_value());
            BOOST_TEST_REQUIRE(std::abs(found->distance - bounds_of(shape, place).min.y) < 0.015);
            BOOST_TEST_REQUIRE(distance(found->normal, up_axis) < 1e-3);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_hull_or_a_mesh_rests_on_the_part_of_its_base_that_is_over_a_ledge) {
    const Shape ledge{.size = {10, 1, 10}};
    const Convex below{&ledge, {{-4.5, -0.5, 0}}};
    for (const Shape& shape : {convex_shape(pyramid()), mesh_shape(pyramid())}) {
        const Convex above{&shape};
        std::vector<ContactPoint> points;
        add_contact_points(above, below, separation_of(above, below, 0.02).value(), 0.02, points);
        BOOST_TEST(points.size() == 4U);
        for (const Vec3 corner : {Vec3{-1, 0, -1}, Vec3{-1, 0, 1}, Vec3{0.5, 0, -1}, Vec3{0.5, 0, 1}}) {
            const auto is_there = [&](const ContactPoint& point) { return distance(point.on_first, corner) < 1e-6; };
            BOOST_TEST(std::ranges::any_of(points, is_there));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
