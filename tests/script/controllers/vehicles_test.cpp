#include "tests/script/controllers/controller_fixture.hpp"

namespace helipad::testing {
namespace {

// It hovers 2 m above what is below it, and is dragged along by that.
constexpr std::string_view hovercraft = R"(export default {
  buttons: ["boost"],
  state: { boosts: 0 },
  step(body, input, state) {
    const hit = body.raycast(body.position, new Vector3(0, -1, 0), 3);
    const spring = hit ? -body.gravity + 40 * (2 - hit.distance) + 12 * (hit.velocity.y - body.velocity.y) : 0;
    const drag = hit ? data.drag * (hit.velocity.x - body.velocity.x) : 0;
    if (input.pressed.boost) state.boosts++;
    body.addForce(new Vector3(drag, spring, 3 * input.move.y).multiplyScalar(body.mass));
  },
};)";

std::string craft_toml(std::string_view source, std::string_view position = "[3, 2, 0]") {
    return crate_toml("craft", position,
                      "seats = [[0, 0.5, 0], [0, -1, 0]]\ndata = { drag = 5 }\n" + controller(source));
}

BOOST_AUTO_TEST_SUITE(vehicle_controllers)

BOOST_AUTO_TEST_CASE(it_runs_without_a_pilot_and_hears_only_the_pilot) {
    ControllerFixture game(ground_toml() + craft_toml(hovercraft) + mob_toml("ghost", "[3, 0.6, 0]"));
    game.steer(0, 1);
    game.hold(R"("boost")");
    game.run(300);
    BOOST_TEST(distance(game.position("craft"), {3, 2, 0}) < 0.01);

    game.place("ada", {1, 0, 0});
    game.send_json(game.ada, R"({"ride":{}})");
    const JsonClient& bob = game.join("bob");
    for (const auto* message : {R"({"ride":{}})", R"({"steer":{"y":-1}})", R"({"buttons":{"held":["boost"]}})"})
        game.send_json(bob, message);
    game.hold("");
    game.hold(R"("boost")");
    game.run(120);
    BOOST_TEST((game.entity("bob").seat == 1U));
    BOOST_TEST(distance(game.entity("craft").velocity, {0, 0, -6}) < 0.01);
    BOOST_TEST(std::abs(game.position("craft").y - 2) < 0.01);
    BOOST_TEST(field_of(game.entity("craft"), "boosts") == 1);
}

BOOST_AUTO_TEST_CASE(a_ray_finds_a_moving_deck_where_it_is_and_gives_its_velocity) {
    ControllerFixture game(deck_toml("velocity = [6, 3, 0]") + craft_toml(hovercraft, "[0, 2.25, 9]"));
    game.run(300);
    BOOST_TEST(distance(game.entity("craft").velocity, {6, 3, 0}) < 0.001);
    BOOST_TEST(std::abs(game.position("craft").y - game.position("deck").y - 2.25) < 0.001);
}

BOOST_AUTO_TEST_CASE(a_force_at_a_point_turns_it_as_its_inertia_says) {
    ControllerFixture game("gravity = 0\n" +
                           craft_toml("export default { step(body) { body.addForceAt(new Vector3(0, 0, 1), "
                                      "body.position.add(new Vector3(1, 0, 0))); } };",
                                      "[9, 9, 9]"));
    game.run(1);
    // A cube of 2 kg and 1 m has a moment of 1/3. Forward on its right turns it to the left.
    BOOST_TEST(distance(game.entity("craft").spin, {0, 3.0 / 60, 0}) < 1e-5);
    BOOST_TEST(distance(game.entity("craft").velocity, {0, 0, -0.5 / 60}) < 1e-5);
}

BOOST_AUTO_TEST_CASE(an_absurd_force_does_not_break_the_world) {
    ControllerFixture game(ground_toml() +
                           craft_toml("export default { step(body) { const huge = new Vector3(1e308, 1e308, 0); "
                                      "body.addForce(huge); body.addTorque(huge); } };"));
    game.run(120);
    BOOST_TEST(length(game.entity("craft").velocity) < 501);
    BOOST_TEST(length(game.entity("craft").spin) < 48);
}

BOOST_AUTO_TEST_CASE(a_helicopter_whose_controller_throws_flies_as_built_in) {
    const auto height_after_climb = [](const std::string& more) {
        ControllerFixture game(ground_toml() + helicopter_toml() + more);
        game.send_json(game.ada, R"({"ride":{}})");
        game.steer(0, 1);
        game.run(240);
        return game.position("craft").y;
    };
    BOOST_TEST(height_after_climb("") > 10);
    BOOST_TEST(height_after_climb(controller("export default { step() { throw 1; } };")) == height_after_climb(""));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
