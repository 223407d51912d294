#include <fstream>
#include <iterator>

#include "tests/core/controller/fixture.hpp"

namespace helipad::controller {
namespace {

constexpr sim::Buttons jump = sim::jump_button, dash = 2, sprint = 2, crouch = 4;

// A shipped controller on endless level ground.
struct Runner : Rig {
    explicit Runner(const std::string& name, const std::string& data = "") : Rig(text_of(name), data) {}

    static std::string text_of(const std::string& name) {
        std::ifstream file(HELIPAD_SOURCE_DIR "/server/worlds/controllers/" + name + ".js");
        return {std::istreambuf_iterator(file), {}};
    }

    Runner& hold(sim::Buttons held, int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            input.pressed = held & ~input.held;
            input.released = input.held & ~held;
            input.held = held;
            step();
            Vec3& position = character.pose.position;
            position += character.velocity * dt;
            character.grounded = position.y <= 0;
            if (character.grounded) position.y = character.velocity.y = 0;
            if (character.yaw) character.pose.rotation = yaw_rotation(*character.yaw);
            top = std::max(top, position.y);
        }
        return *this;
    }
    Runner& lift_to(double height) {
        character.pose.position.y = height;
        character.grounded = false;
        return *this;
    }
    [[nodiscard]] Vec3 velocity() const { return character.velocity; }

    double top = 0;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(shipped, *boost::unit_test::tolerance(0.01))

BOOST_AUTO_TEST_CASE(the_platformer_speeds_up_more_slowly_in_the_air) {
    Runner runner("platformer"), flier("platformer");
    runner.input.direction = flier.input.direction = right_axis;
    BOOST_TEST(runner.hold(0, 3).velocity().x == 3.0);
    BOOST_TEST(flier.lift_to(9).hold(0, 3).velocity().x == 1.5);
    BOOST_TEST(runner.hold(0, 30).velocity().x == 7.0);
}

BOOST_AUTO_TEST_CASE(the_platformer_jumps_as_high_as_the_button_is_held_and_twice_only) {
    BOOST_TEST(Runner("platformer").hold(jump, 90).top == 2.0);
    BOOST_TEST(Runner("platformer", R"({"jump_height": 3})").hold(jump, 90).top == 3.0);
    BOOST_TEST(Runner("platformer").hold(jump, 3).hold(0, 90).top < 1);
    BOOST_TEST(Runner("platformer").hold(jump, 24).hold(0, 1).hold(jump, 24).hold(0, 1).hold(jump, 90).top == 4.0);
}

BOOST_AUTO_TEST_CASE(the_platformer_forgives_a_jump_that_is_a_little_late_or_early) {
    const std::string single = R"({"air_jumps": 0})";
    BOOST_TEST(Runner("platformer", single).hold(0, 1).lift_to(9).hold(0, 4).hold(jump, 1).velocity().y > 9);
    BOOST_TEST(Runner("platformer", single).hold(0, 1).lift_to(9).hold(0, 8).hold(jump, 1).velocity().y < 0);
    BOOST_TEST(Runner("platformer", single).lift_to(0.1).hold(jump, 60).top == 2.0);
    BOOST_TEST(Runner("platformer", single).lift_to(1).hold(jump, 60).top < 1.1);
}

BOOST_AUTO_TEST_CASE(the_platformer_slides_down_a_wall_and_jumps_off_it) {
    Runner runner("platformer");
    runner.input.direction = right_axis;
    runner.character.wall = -right_axis;
    BOOST_TEST(runner.lift_to(9).hold(0, 30).velocity().y == -3.0);
    BOOST_TEST(runner.field("sliding") == 1.0);
    BOOST_TEST(runner.hold(jump, 10).velocity().x == -7.0);
    BOOST_TEST(runner.velocity().y > 0);
}

BOOST_AUTO_TEST_CASE(the_platformer_dashes_once_in_the_air) {
    Runner runner("platformer");
    runner.input.direction = -right_axis;
    runner.lift_to(90).hold(dash, 1).input.direction = {};
    BOOST_TEST(distance(runner.hold(0, 5).velocity(), {-18, 0, 0}) < 1e-9);
    BOOST_TEST(runner.hold(0, 60).hold(dash, 1).field("dashing") == 0.0);
    BOOST_TEST(runner.hold(0, 400).hold(dash, 1).velocity().x == -18.0);
}

BOOST_AUTO_TEST_CASE(the_shooter_sprints_until_its_stamina_runs_out) {
    Runner runner("shooter");
    runner.input.direction = forward_axis;
    BOOST_TEST(runner.hold(sprint, 120).velocity().z == -8.0);
    BOOST_TEST(runner.field("stamina") == 0.5);
    BOOST_TEST(runner.hold(sprint, 180).velocity().z == -5.0);
    BOOST_TEST(runner.hold(sprint, 70).velocity().z == -8.0);
}

BOOST_AUTO_TEST_CASE(the_shooter_crouches_until_it_has_room_to_stand) {
    Runner runner("shooter");
    runner.input.direction = right_axis;
    runner.input.look = yaw_rotation(1, 0.5);
    BOOST_TEST(runner.hold(crouch | sprint, 30).velocity().x == 2.5);
    BOOST_TEST(runner.character.height == 1.1);
    BOOST_TEST(runner.character.yaw.value() == 1.0);
    BOOST_TEST(runner.hold(0, 1).field("crouching") == 1.0);
    BOOST_TEST(runner.hold(0, 1).field("crouching") == 0.0);
    BOOST_TEST(runner.hold(jump, 60).top == 1.1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::controller
