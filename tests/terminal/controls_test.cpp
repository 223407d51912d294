#include <boost/test/unit_test.hpp>

#include "client_sample/terminal/walker.hpp"

namespace helipad::terminal {
namespace {

using namespace std::chrono_literals;
using client::Stance;

// A character that walks at 5 m/s as its walker steers.
struct Stroll {
    Stroll() { pass(1s); }

    void type(std::string_view input) { walker.press(key_from(input).value(), now); }

    void pass(Duration time) {
        for (const Time end = now + time; now < end; now += 10ms) {
            steering = walker.update(stance, now);
            position += yaw_rotation(steering.yaw) * Vec3{steering.steer.x, 0, -steering.steer.y} * 0.05;
        }
    }

    Walker walker;
    Walker::Steering steering;
    Stance stance = Stance::grounded;
    Time now{100s};
    Vec3 position;
};

BOOST_FIXTURE_TEST_SUITE(controls, Stroll)

BOOST_AUTO_TEST_CASE(arrows_are_the_letters_and_other_keys_are_nothing) {
    BOOST_TEST((key_from("\x1b[A") == key_from("w")));
    BOOST_TEST((key_from("\x1b[1;2D") == key_from("A")));
    BOOST_TEST(!key_from("?"));
    BOOST_TEST(!key_from(""));
}

BOOST_AUTO_TEST_CASE(a_tap_is_half_a_metre_by_the_compass) {
    type("w");
    pass(1s);
    BOOST_TEST(distance(position, {0, 0, -0.5}) < 1e-9);
    type("d");
    pass(1s);
    BOOST_TEST(distance(position, {0.5, 0, -0.5}) < 1e-9);
}

BOOST_AUTO_TEST_CASE(a_held_key_walks_at_full_speed_and_stops_when_the_repeats_do) {
    for (int repeat = 0; repeat < 20; ++repeat) {
        type("a");
        pass(90ms);
        if (repeat > 0) BOOST_TEST(steering.steer.y == 1);
    }
    pass(50ms);
    BOOST_TEST(steering.steer.y == 0);
}

BOOST_AUTO_TEST_CASE(shift_keeps_going_until_a_stop_or_the_opposite_key) {
    for (const char* stop : {"x", "w"}) {
        position = {};
        type("S");
        pass(4s);
        type(stop);
        pass(1s);
        BOOST_TEST(distance(position, {0, 0, 20}) < 1e-9);
    }
}

BOOST_AUTO_TEST_CASE(a_jump_keeps_its_direction_until_it_lands) {
    type("d");
    pass(250ms);
    position = {};
    type(" ");
    stance = Stance::airborne;
    pass(1s);
    stance = Stance::grounded;
    pass(1s);
    BOOST_TEST(distance(position, {5, 0, 0}) < 1e-9);
}

BOOST_AUTO_TEST_CASE(a_jump_from_standing_goes_nowhere) {
    type("d");
    pass(1s);
    type(" ");
    stance = Stance::airborne;
    pass(100ms);
    BOOST_TEST(steering.steer.y == 0);
}

BOOST_AUTO_TEST_CASE(the_key_that_took_hold_of_a_ladder_climbs_it) {
    type("s");
    pass(50ms);
    stance = Stance::climbing;
    pass(1s);
    type("s");
    pass(10ms);
    BOOST_TEST(steering.steer.y > 0.4);
    type("w");
    pass(10ms);
    BOOST_TEST(steering.steer.y < -0.4);
}

BOOST_AUTO_TEST_CASE(a_run_ends_at_the_top_of_a_ladder) {
    type("W");
    stance = Stance::climbing;
    pass(2s);
    stance = Stance::grounded;
    position = {};
    pass(2s);
    BOOST_TEST(length(position) < 0.6);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
