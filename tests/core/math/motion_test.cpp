#include "core/math/motion.hpp"

#include <numbers>

#include <boost/test/unit_test.hpp>

namespace helipad {
namespace {

constexpr double tick = 1.0 / 60;

std::shared_ptr<const Path> through(std::initializer_list<Vec3> positions) {
    std::vector<CurvePoint> anchors;
    for (const Vec3 position : positions) anchors.push_back({.position = position});
    return std::make_shared<Path>("path", std::nullopt, anchors, 0.2);
}

// On ten metres of the x axis.
Motion on_line(PathFollow follow) {
    follow.path = through({{0, 0, 0}, {10, 0, 0}});
    follow.cubic = false;
    return {.follow = follow};
}

void expect_positions(const Motion& motion, std::initializer_list<std::pair<double, double>> seconds_and_x) {
    for (const auto& [seconds, x] : seconds_and_x) {
        const double found = sample(motion, seconds).pose.position.x;
        BOOST_TEST(std::abs(found - x) < 1e-9, "after " << seconds << " s at " << found << ", not " << x);
    }
}

BOOST_AUTO_TEST_SUITE(motions)

BOOST_AUTO_TEST_CASE(a_steady_motion_slides_and_spins) {
    const Motion motion{.start = {{1, 2, 3}}, .velocity = {2, 0, 0}, .spin = {0, 0.5, 0}};
    BOOST_TEST(motion.moves());
    BOOST_TEST(!Motion{}.moves());
    BOOST_TEST(distance(sample(motion, 3).pose.position, {7, 2, 3}) < 1e-12);
    BOOST_TEST(std::abs(yaw_of(sample(motion, 3).pose.rotation) - 1.5) < 1e-12);
}

BOOST_AUTO_TEST_CASE(without_a_loop_a_follower_stops_at_the_ends) {
    expect_positions(on_line({.speed = 2, .progress = 4, .loop = false}), {{-9, 0}, {-1, 2}, {1, 6}, {99, 10}});
    expect_positions(on_line({.speed = -2, .progress = 4, .loop = false}), {{1, 2}, {99, 0}});
}

BOOST_AUTO_TEST_CASE(a_loop_wraps_both_ways) {
    expect_positions(on_line({.speed = 2}), {{-1, 8}, {0, 0}, {5, 10}, {6, 2}});
    expect_positions(on_line({.speed = -2}), {{-1, 2}, {0, 0}, {1, 8}, {6, 8}});
}

BOOST_AUTO_TEST_CASE(a_loop_waits_once_a_lap) {
    expect_positions(on_line({.speed = 2, .wait = 3}), {{-1, 10}, {1, 2}, {5.1, 10}, {7.9, 10}, {9, 2}});
    expect_positions(on_line({.speed = -2, .progress = 4, .wait = 3}), {{1, 2}, {2.1, 0}, {4.9, 0}, {6, 8}});
}

BOOST_AUTO_TEST_CASE(ping_pong_waits_at_each_end) {
    expect_positions(on_line({.speed = 2, .ping_pong = true}), {{-1, 2}, {4, 8}, {7, 6}, {11, 2}});
    expect_positions(on_line({.speed = 2, .ping_pong = true, .wait = 1}),
                     {{-0.5, 0}, {1, 2}, {5.9, 10}, {7, 8}, {11.9, 0}, {13, 2}});
    expect_positions(on_line({.speed = -2, .progress = 4, .ping_pong = true, .wait = 1}),
                     {{0, 4}, {1, 2}, {2.9, 0}, {4, 2}});
    expect_positions(on_line({.speed = 0, .progress = 4, .ping_pong = true, .wait = 1}), {{0, 4}, {50, 4}});
}

BOOST_AUTO_TEST_CASE(only_an_open_path_has_laps) {
    BOOST_TEST(sample(on_line({.speed = 2}), 4).lap == 0);
    BOOST_TEST(sample(on_line({.speed = 2}), 11).lap == 2);
    BOOST_TEST(sample(on_line({.speed = -2}), 1).lap == -1);
    BOOST_TEST(sample(on_line({.speed = 2, .wait = 3}), 7).lap == 0);
    BOOST_TEST(sample(on_line({.speed = 2, .wait = 3}), 9).lap == 1);
    BOOST_TEST(sample(on_line({.speed = 2, .ping_pong = true}), 11).lap == 0);
    const Motion closed{.follow =
                            PathFollow{.path = through({{0, 0, 0}, {5, 0, 0}, {0, 0, 5}, {0, 0, 0}}), .speed = 2}};
    BOOST_TEST(sample(closed, 100).lap == 0);
}

BOOST_AUTO_TEST_CASE(the_jump_to_the_start_is_no_velocity) {
    for (const double speed : {2.0, -2.0, 2000.0}) {
        const Velocities found = velocities_at(on_line({.speed = speed}), 5 + tick / 2, tick);
        BOOST_TEST(distance(found.velocity, {speed, 0, 0}) < 1e-6);
        BOOST_TEST(length(found.spin) < 1e-6);
    }
}

BOOST_AUTO_TEST_CASE(it_is_as_smooth_after_a_year) {
    const Motion motion = on_line({.speed = 2.4});
    constexpr Tick year = Tick{60} * 86'400 * 365;
    for (Tick now = year; now < year + 600; ++now)
        BOOST_TEST_REQUIRE(std::abs(velocities_at(motion, static_cast<double>(now) * tick, tick).velocity.x - 2.4) <
                           1e-3);
}

BOOST_AUTO_TEST_CASE(on_a_circle_it_turns_at_speed_over_radius) {
    const std::vector<CurvePoint> quarter{{.position = {0, 0, 0}, .out = {177, 0, 0}},
                                          {.position = {320, 320, 0}, .in = {0, -177, 0}}};
    const Motion motion{.follow = PathFollow{.path = std::make_shared<Path>("arc", Plane{}, quarter, 5), .speed = 64}};
    const Velocities found = velocities_at(motion, 4, tick);
    BOOST_TEST(std::abs(length(found.velocity) - 2) < 0.02);
    BOOST_TEST(distance(found.spin, {0, -0.2, 0}) < 0.005);
}

BOOST_AUTO_TEST_CASE(in_3d_it_faces_along_the_path_without_roll) {
    for (const Vec3 end : {Vec3{3, 4, 5}, Vec3{-1, -8, 0}, Vec3{0, 5, 0}, Vec3{0, -5, 0}}) {
        const Motion motion{.follow =
                                PathFollow{.path = through({{}, end}), .progress = 1, .cubic = false, .h_offset = 2}};
        const Pose pose = sample(motion, 0).pose;
        BOOST_TEST(distance(pose.rotation * forward_axis, normalized(end)) < 1e-9);
        BOOST_TEST(std::abs((pose.rotation * right_axis).y) < 1e-9);
        BOOST_TEST(distance(pose.position, normalized(end) + pose.rotation * right_axis * 2) < 1e-9);
    }
}

BOOST_AUTO_TEST_CASE(a_vertical_stretch_keeps_the_yaw_before_it) {
    const Motion motion{.follow = PathFollow{.path = through({{0, 0, 0}, {5, 0, 0}, {5, 5, 0}}), .speed = 1}};
    for (const double seconds : {4.0, 5.01, 8.0})
        BOOST_TEST(std::abs(yaw_of(sample(motion, seconds).pose.rotation) + std::numbers::pi / 2) < 1e-6);
}

BOOST_AUTO_TEST_CASE(a_path_without_length_leaves_the_follower_where_it_is) {
    const Pose start{{1, 2, 3}, yaw_rotation(1)};
    for (const auto& path : {through({}), through({{5, 5, 5}}), through({{5, 5, 5}, {5, 5, 5}})}) {
        const Motion motion{.start = start, .follow = PathFollow{.path = path, .speed = 3, .ping_pong = true}};
        BOOST_TEST(!motion.moves());
        BOOST_TEST((sample(motion, 2).pose == start));
        BOOST_TEST(length(velocities_at(motion, 2, tick).velocity) == 0);
    }
}

BOOST_AUTO_TEST_CASE(a_track_runs_between_its_keys_and_counts_its_jumps) {
    const Track track({{0, {}}, {2, {4, 0, 0}}, {2, {10, 0, 0}}, {3, {9, 0, 0}}}, 0.5);
    const Motion motion{.track = std::make_shared<const Track>(track)};
    for (const double rounds : {0.0, 1e9}) {
        const double zero = 3 * rounds - 0.5;
        const auto laps = static_cast<std::int64_t>(2 * rounds);
        BOOST_TEST(sample(motion, zero + 1).pose.position.x == 2);
        BOOST_TEST(sample(motion, zero + 1).lap == laps);
        BOOST_TEST(sample(motion, zero + 2.5).pose.position.x == 9.5);
        BOOST_TEST(sample(motion, zero + 2.5).lap == laps + 1);
        BOOST_TEST(velocities_at(motion, zero + 2.25, 0.5).velocity.x == 0.5);
        BOOST_TEST(velocities_at(motion, zero + 3.25, 0.5).velocity.x == 0.5);
    }
}

BOOST_AUTO_TEST_CASE(a_track_that_ends_where_it_starts_never_jumps_and_one_key_stands) {
    const Motion closed{.track = std::make_shared<const Track>(Track{{{0, {}}, {1, up_axis}, {1, up_axis}, {2, {}}}})};
    BOOST_TEST(sample(closed, 7.25).pose.position.y == 0.75);
    BOOST_TEST(sample(closed, 7.25).lap == 0);
    const Motion still{.track = std::make_shared<const Track>(Track({Track::Keyframe{0, up_axis}}))};
    BOOST_TEST((sample(still, 5).pose.position == up_axis));
    BOOST_TEST(length(velocities_at(still, 5, tick).velocity) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad
