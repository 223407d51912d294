#include "client_sample/terminal/controls/walk_controls.hpp"

#include <boost/test/unit_test.hpp>

namespace helipad::terminal {
namespace {

using namespace std::chrono_literals;
using client::Stance;

// A character that walks at 5 m/s as its controls steer.
struct WalkControlsFixture {
    WalkControlsFixture() { advance(1s); }

    void type(std::string_view input) { walk_controls.press(parse_key(input).value(), now); }

    void advance(Duration time) {
        for (const Time end = now + time; now < end; now += 10ms) {
            steering = walk_controls.update(stance, now);
            position += yaw_rotation(steering.yaw) * Vec3{steering.steer.x, 0, -steering.steer.y} * 0.05;
        }
    }

    WalkControls walk_controls;
    WalkControls::Input steering;
    Stance stance = Stance::grounded;
    Time now{100s};
    Vec3 position;
};

BOOST_FIXTURE_TEST_SUITE(controls, WalkControlsFixture)

BOOST_AUTO_TEST_CASE(arrows_are_the_letters_and_other_keys_are_nothing) {
    BOOST_TEST((parse_key("\x1b[A") == parse_key("w")));
    BOOST_TEST((parse_key("\x1b[1;2D") == parse_key("A")));
    BOOST_TEST(!parse_key("?"));
    BOOST_TEST(!parse_key(""));
}

BOOST_AUTO_TEST_CASE(a_tap_is_half_a_metre_by_the_compass) {
    type("w");
    advance(1s);
    BOOST_TEST(distance(position, {0, 0, -0.5}) < 1e-9);
    type("d");
    advance(1s);
    BOOST_TEST(distance(position, {0.5, 0, -0.5}) < 1e-9);
}

BOOST_AUTO_TEST_CASE(a_held_key_walks_at_full_speed_and_stops_when_the_repeats_do) {
    for (int repeat = 0; repeat < 20; ++repeat) {
        type("a");
        advance(90ms);
        if (repeat > 0) BOOST_TEST(steering.steer.y == 1);
    }
    advance(50ms);
    BOOST_TEST(steering.steer.y == 0);
}

BOOST_AUTO_TEST_CASE(shift_keeps_going_until_a_stop_or_the_opposite_key) {
    for (const char* stop : {"x", "w"}) {
        position = {};
        type("S");
        advance(4s);
        type(stop);
        advance(1s);
        BOOST_TEST(distance(position, {0, 0, 20}) < 1e-9);
    }
}

BOOST_AUTO_TEST_CASE(a_jump_keeps_its_direction_until_it_lands) {
    type("d");
    advance(250ms);
    position = {};
    type(" ");
    stance = Stance::airborne;
    advance(1s);
    stance = Stance::grounded;
    advance(1s);
    BOOST_TEST(distance(position, {5, 0, 0}) < 1e-9);
}

BOOST_AUTO_TEST_CASE(a_jump_from_standing_goes_nowhere) {
    type("d");
    advance(1s);
    type(" ");
    stance = Stance::airborne;
    advance(100ms);
    BOOST_TEST(steering.steer.y == 0);
}

BOOST_AUTO_TEST_CASE(the_key_that_took_hold_of_a_ladder_climbs_it) {
    type("s");
    advance(50ms);
    stance = Stance::climbing;
    advance(1s);
    type("s");
    advance(10ms);
    BOOST_TEST(steering.steer.y > 0.4);
    type("w");
    advance(10ms);
    BOOST_TEST(steering.steer.y < -0.4);
}

BOOST_AUTO_TEST_CASE(a_run_ends_at_the_top_of_a_ladder) {
    type("W");
    stance = Stance::climbing;
    advance(2s);
    stance = Stance::grounded;
    position = {};
    advance(2s);
    BOOST_TEST(length(position) < 0.6);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
