#include "tests/script/controllers/controller_fixture.hpp"

namespace helipad::testing {
namespace {

// It sets its speed outright, as many games' characters do.
constexpr std::string_view direct = R"(export default { step(body, input, state, dt) {
  const rise = input.pressed.jump && body.grounded ? 6 : body.velocity.y + body.gravity * dt;
  body.velocity = new Vector3(input.direction.x * 4, rise, input.direction.z * 4);
} };)";

BOOST_AUTO_TEST_SUITE(character_controllers)

BOOST_AUTO_TEST_CASE(the_script_decides_the_speed_and_the_jump) {
    ControllerFixture game(character_toml() + ground_toml());
    game.steer(0, 1);
    game.run(15);
    BOOST_TEST(distance(game.entity("ada").velocity, {0, 0, -2.5}) < 1e-6);
    game.hold(R"("sprint")");
    game.run(60);
    BOOST_TEST(distance(game.entity("ada").velocity, {0, 0, -10}) < 1e-6);

    game.jump();
    double top = 0;
    for (int tick = 0; tick < 60; ++tick, top = std::max(top, game.position("ada").y)) game.run(1);
    BOOST_TEST(std::abs(top - (8.0 * 8 / 40 + 4.0 / 60)) < 0.01);
    BOOST_TEST((game.entity("ada").stance == sim::Stance::grounded));
    BOOST_TEST(distance(game.entity("ada").velocity, {0, 0, -10}) < 1e-6);
}

BOOST_AUTO_TEST_CASE(a_wall_takes_out_the_velocity_into_it_and_a_corner_all_of_it) {
    ControllerFixture game(character_toml() + ground_toml() +
                           entity_toml("side", "solid", "[1, 4, 40]", "[2.5, 2, 0]") +
                           entity_toml("end", "solid", "[40, 4, 1]", "[0, 2, -9]"));
    game.steer(0.6, 0.8);
    game.run(90);
    BOOST_TEST(distance(game.entity("ada").controller->walk_velocity, {0, 0, -4}) < 1e-6);
    BOOST_TEST(game.field("wallX") == -1, boost::test_tools::tolerance(1e-9));
    game.run(90);
    BOOST_TEST(length(game.entity("ada").controller->walk_velocity) < 0.01);
    game.steer(-1, 0);
    game.run(6);
    BOOST_TEST(game.entity("ada").velocity.x == -1, boost::test_tools::tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(stairs_and_slopes_cost_no_speed) {
    std::string stairs;
    for (int step = 0; step < 12; ++step) {
        stairs += entity_toml(fmt::format("s{}", step), "solid", "[40, 0.25, 9]",
                              fmt::format("[{}, {}, 0]", 25 + 0.3 * step, 0.25 * step + 0.125));
    }
    ControllerFixture climber(character_toml() + ground_toml() + stairs);
    climber.steer(1, 0);
    climber.run(30);
    for (int tick = 0; tick < 120; ++tick) {
        climber.run(1);
        BOOST_TEST_REQUIRE(climber.entity("ada").controller->walk_velocity.x > 4.99);
    }
    BOOST_TEST(std::abs(climber.position("ada").y - 3) < 0.01);

    ControllerFixture walker(
        character_toml() + ground_toml() +
        entity_toml("ramp", "solid", "[30, 1, 9]", "[10, 0, 0]", "rotation = [0, 0, 0.149438, 0.988771]"));
    walker.steer(1, 0);
    walker.run(180);
    BOOST_TEST(walker.field("floorY") == std::cos(0.3), boost::test_tools::tolerance(1e-4));
    BOOST_TEST(walker.entity("ada").controller->walk_velocity.x == 5, boost::test_tools::tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(it_stands_up_only_where_there_is_room) {
    ControllerFixture game(character_toml() + ground_toml() +
                           entity_toml("beam", "solid", "[9, 1, 4]", "[0, 1.8, -4]"));
    game.steer(0, 1);
    game.run(60);
    BOOST_TEST(game.position("ada").z > -2);
    game.hold(R"("crouch")");
    game.run(45);
    game.hold("");
    game.run(6);
    BOOST_TEST(height_of(game.entity("ada")) == 1);
    BOOST_TEST(game.entity("ada").bounds.max.y < 1.01);
    BOOST_TEST(game.ada.sees("ada")->height() == 1);
    game.run(60);
    BOOST_TEST(height_of(game.entity("ada")) == 1.8);
    BOOST_TEST((game.position("ada").z < -7 && game.position("ada").y < 0.01));
}

BOOST_AUTO_TEST_CASE(a_crouch_ducks_a_mob) {
    ControllerFixture game(character_toml() + ground_toml() + mob_toml("gull", "[-5, 1.8, 0]", "velocity = [5, 0, 0]"));
    game.hold(R"("crouch")");
    game.run(120);
    BOOST_TEST(game.ada.all(&v1::ServerMessage::event).empty());
}

BOOST_AUTO_TEST_CASE(a_jump_on_a_fast_deck_comes_down_where_it_began) {
    ControllerFixture game(character_toml(direct) + deck_toml("velocity = [9, 0, 0]"));
    game.run(10);
    const Vec3 before = game.position("ada") - game.position("deck");
    game.jump();
    game.run(30);
    BOOST_TEST(game.position("ada").y > 2);
    game.run(60);
    BOOST_TEST(distance(game.position("ada") - game.position("deck"), before) < 0.02);
}

BOOST_AUTO_TEST_CASE(it_climbs_a_ladder_and_jumps_off_it) {
    ControllerFixture game(character_toml() + ground_toml() + ladder_toml());
    game.steer(0, 1);
    game.run(120);
    BOOST_TEST((game.entity("ada").stance == sim::Stance::climbing));
    BOOST_TEST(game.entity("ada").velocity.y == 3, boost::test_tools::tolerance(1e-6));
    game.jump();
    game.run(2);
    BOOST_TEST((game.entity("ada").stance == sim::Stance::airborne && game.entity("ada").velocity.y > 7));
}

BOOST_AUTO_TEST_CASE(in_a_side_scroller_it_keeps_to_the_wall_and_drops_through_a_ledge) {
    ControllerFixture game("[[plane]]\nname = 'side'\nkind = 'wall'\n" + character_toml(runner, "plane = 'side'\n") +
                           ground_toml() +
                           entity_toml("ledge", "solid", "[40, 0.2, 4]", "[0, 1.2, 0]", "one_way = true"));
    game.steer(0.6, 0.8);
    game.jump();
    game.run(60);
    BOOST_TEST(
        (std::abs(game.position("ada").y - 1.3) < 0.01 && game.position("ada").z == 0 && game.position("ada").x > 2));
    game.steer(0, -1);
    game.jump();
    game.run(60);
    BOOST_TEST(game.position("ada").y < 0.01);
    BOOST_TEST(game.field("jumps") == 1);
}

BOOST_AUTO_TEST_CASE(it_pushes_a_crate_up_to_its_speed) {
    ControllerFixture game(character_toml() + ground_toml() + crate_toml("box", "[0, 0.5, -1]"));
    game.steer(0, 1);
    game.run(180);
    BOOST_TEST(game.position("box").z < -6);
}

BOOST_AUTO_TEST_CASE(the_effects_and_impulses_of_rules_still_apply) {
    ControllerFixture game(js("story({ 1() { helipad.players()[0].setMoveSpeedRate(0); },"
                              "30() { const [ada] = helipad.players(); near(ada.getPosition(), [0, 0, 0], 0.1);"
                              "  ada.addVelocity(V(3, 9.81, 0)); },"
                              "90() { near(helipad.players()[0].getPosition(), [3, 4.9, 0], 0.15); } });") +
                           character_toml(direct) + ground_toml());
    game.steer(0, 1);
    game.play();
}

BOOST_AUTO_TEST_CASE(it_may_choose_the_facing) {
    ControllerFixture game(character_toml("export default { step(body) { body.facing = new Vector3(1, 0, 0); "
                                          "body.velocity = new Vector3(0, -1, 3); } };") +
                           ground_toml());
    game.run(30);
    BOOST_TEST(distance(game.entity("ada").pose.rotation * forward_axis, right_axis) < 1e-9);
    BOOST_TEST(game.position("ada").z == -1.5, boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(absurd_values_are_bounded) {
    ControllerFixture game(character_toml("export default { step(body) { body.height = 1e300; "
                                          "body.velocity = new Vector3(1e308, 1e308, 0); } };") +
                           ground_toml());
    game.run(30);
    BOOST_TEST(length(game.entity("ada").velocity) < 501);
    BOOST_TEST(height_of(game.entity("ada")) == 50);
    BOOST_TEST(game.warnings.empty());
}

BOOST_AUTO_TEST_CASE(one_that_throws_falls_back_for_that_body_and_is_tried_again) {
    ControllerFixture game(character_toml("export default { buttons: ['oops'], step(body, input) {\n"
                                          "  if (input.held.oops) body.floor.up.x;\n"
                                          "  body.velocity = new Vector3(0, -1, 1); } };") +
                           ground_toml());
    game.join("bob");
    game.steer(0, 1);
    game.hold(R"("oops")");
    game.run(150);
    BOOST_TEST(game.entity("ada").velocity.z == -5, boost::test_tools::tolerance(1e-6));
    BOOST_TEST(game.entity("bob").velocity.z == -1, boost::test_tools::tolerance(1e-6));
    BOOST_TEST(game.room.world().controller_failures() == 3U);
    BOOST_TEST_REQUIRE(game.warnings.size() == 1U);
    BOOST_TEST((mentions(game.warnings, ".js:2: ") && mentions(game.warnings, "\"ada\"")), game.warnings[0]);
    game.hold("");
    game.run(60);
    BOOST_TEST(game.entity("ada").velocity.z == -1, boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(one_that_overruns_is_stopped_for_everyone) {
    ControllerFixture game(character_toml("export default { step() { for (;;); } };") + ground_toml());
    game.join("bob");
    game.steer(0, 1);
    game.run(180);
    BOOST_TEST(game.position("ada").z == -15, boost::test_tools::tolerance(1e-6));
    BOOST_TEST(game.room.world().controller_failures() == 1U);
    BOOST_TEST(game.room.world().stopped_controllers() == 1);
    BOOST_TEST(mentions(game.warnings, "disabled"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
