#include "tests/script/controllers/controller_fixture.hpp"

namespace helipad::testing {
namespace {

const std::string listener = "helipad.onButton((player, name, down) => $.log(player.userId, name, down));";

BOOST_AUTO_TEST_SUITE(buttons_and_rules)

BOOST_AUTO_TEST_CASE(rules_hear_each_change_and_a_tap_within_one_tick_is_not_lost) {
    ControllerFixture game(js(listener) + character_toml() + ground_toml());
    game.hold(R"("sprint")");
    game.hold(R"("sprint", "jump")");
    game.send_json(game.ada, R"({"buttons":{"bits":4}})");
    game.run(2);
    BOOST_TEST(game.printed_text() ==
               "ada sprint true; ada jump true; ada jump false; ada sprint false; ada crouch true");
    BOOST_TEST(game.field("jumps") == 1);
    BOOST_TEST(fmt::format("{}", fmt::join(game.ada.welcome().buttons(), " ")) == "jump sprint crouch");
}

BOOST_AUTO_TEST_CASE(without_a_controller_the_only_button_is_jump_and_holding_it_jumps_once) {
    ControllerFixture game(js(listener) + ground_toml());
    game.hold(R"("jump")");
    game.run(30);
    BOOST_TEST(game.position("ada").y > 1);
    game.run(60);
    BOOST_TEST(game.position("ada").y < 0.01);
    game.hold("");
    game.jump();
    game.run(1);
    BOOST_TEST(game.printed_text() == "ada jump true; ada jump false; ada jump true; ada jump false");
}

BOOST_AUTO_TEST_CASE(an_unknown_button_is_refused_and_changes_nothing) {
    ControllerFixture game(character_toml() + ground_toml());
    game.hold(R"("crouch")");
    game.hold(R"("sprint", "fly")");
    game.run(70);
    game.send_json(game.ada, R"({"buttons":{"bits":8}})");
    game.send_json(game.ada, R"({"buttons":{"view_tick":"NaN"}})");
    game.run(70);
    BOOST_TEST(game.ada.refused(v1::Refusal::INVALID_ARGUMENT) == 3U);
    BOOST_TEST(game.ada.all(&v1::ServerMessage::refusal).at(0).detail() ==
               R"(there is no button "fly"; this world has jump, sprint, crouch)");
    BOOST_TEST(height_of(game.entity("ada")) == 1);
}

BOOST_AUTO_TEST_CASE(buttons_have_the_steers_limit_and_the_last_one_stands) {
    ControllerFixture game(js(listener) + "[limits]\nsteer = { rate = 2, burst = 2 }\n" + character_toml() +
                           ground_toml());
    for (int times = 0; times < 5; ++times) {
        game.hold("");
        game.hold(R"("sprint")");
    }
    game.hold(R"("crouch")");
    game.steer(0, 1);
    game.run(1);
    BOOST_TEST(game.position("ada").z < 0);
    game.run(60);
    BOOST_TEST(game.printed_text() == "ada sprint true; ada sprint false; ada crouch true");
}

BOOST_AUTO_TEST_CASE(buttons_stay_held_through_a_seat_and_are_let_go_by_silence) {
    ControllerFixture game(js(listener) + character_toml() + ground_toml() + helicopter_toml());
    game.hold(R"("crouch")");
    game.run(1);
    game.send_json(game.ada, R"({"ride":{}})");
    game.run(1);
    BOOST_TEST(height_of(game.entity("ada")) == 1.8);
    game.send_json(game.ada, R"({"dismount":{}})");
    game.run(1);
    BOOST_TEST(height_of(game.entity("ada")) == 1);
    game.ada.silent = true;
    game.run(190);
    BOOST_TEST(game.printed_text() == "ada crouch true; ada crouch false");
}

BOOST_AUTO_TEST_CASE(rules_read_and_write_the_state_and_read_the_stance) {
    ControllerFixture game(js(R"(const ada = () => helipad.players()[0];
        story({ 1() {
            same(ada().controller, { jumps: 1, stunned: false, wallX: 0, floorY: 1 });
            same([ada().stance, helipad.inspect(ada()).stance, ada().height], ["airborne", "airborne", 1.8]);
            same(helipad.find("box").controller, null);
            same(thrown(() => { ada().controller.stun = true; }).message.includes('has no "stun"'), true);
            thrown(() => ada().controller.stun);
            thrown(() => { ada().controller = {}; });
            ada().send("state", { ...ada().controller });
            ada().controller.stunned = true;
            ada().controller.jumps += 5;
        }, 60() {
            near(helipad.inspect(ada()).velocity, [0, 0, 0]);
            same([ada().controller.jumps, ada().stance], [6, "grounded"]);
        } });)") + character_toml() +
                           ground_toml() + crate_toml("box", "[9, 0.5, 0]"));
    game.steer(0, 1);
    game.jump();
    game.play();
    game.run(3);
    const auto shown = game.ada.sees("ada")->controller().fields();
    BOOST_TEST((shown.size() == 1 && shown.at("stunned").bool_value()));
}

BOOST_AUTO_TEST_CASE(a_jump_speed_rate_of_zero_stops_jumps_in_the_air_too) {
    ControllerFixture game(js("helipad.onJoin((player) => player.setJumpSpeedRate(0));") +
                           shipped_character_toml("platformer") + ground_toml());
    game.run(2);
    game.place("ada", {0, 1, 0});
    game.jump();
    game.run(10);
    BOOST_TEST(game.position("ada").y < 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
