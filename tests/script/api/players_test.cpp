#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

// A story in the world's script, with `ada` standing at the origin.
void play_with_ada(const std::string& acts, std::string_view message = R"({"steer": {}})") {
    ScriptFixture fixture(js("let ada; helipad.onJoin((player) => { ada = player; }); story({" + acts + "});") +
                          ground_toml());
    fixture.send_json(fixture.join("ada"), message);
    fixture.play();
}

std::string cart_toml() {
    return crate_toml("cart", "[2, 0.5, 0]",
                      "rideable = true\nseats = [[0, 1, 0], [0, 2, 0]]\nforward_camera = 'look'\n" + js(R"(
        $.onRide((on, player) => $.log("ride", on, player.userId, $.getRidingPlayer()?.userId));
        $.onSteer((input, player) => $.log("steer", input, player.userId));
        $.onSteerAdditionalAxis((input) => $.log("axis", input));
        $.onReceive((type, turn) => $.log(type, Math.round(turn.createEulerAngles().y)), { player: true });)"));
}

BOOST_AUTO_TEST_SUITE(players)

BOOST_AUTO_TEST_CASE(a_player_can_be_moved_turned_and_sent_back) {
    play_with_ada(R"(
        0() { same([ada.id, ada.type, ada.exists(), ada.userId, ada.idfc.length], ["2", "player", true, "ada", 32]);
              ada.setPosition(V(1, 0, 5)); ada.setRotation(Quaternion.euler(20, 90, 0)); },
        9() { near(ada.getPosition(), [1, 0, 5], 1e-3); near(ada.getRotation().createEulerAngles(), [0, 90, 0]); ada.respawn(); },
        19() { near(ada.getPosition(), [0, 0, 0], 1e-3); near(ada.getRotation(), [0, 0, 0, 1]); })");
}

BOOST_AUTO_TEST_CASE(added_velocity_throws_a_player_or_makes_them_skid) {
    play_with_ada("0() { ada.addVelocity(V(0, 9.81, 2)); }, 60() { near(ada.getPosition(), [0, 4.905, 2], 1e-3); }");
    play_with_ada(
        "0() { ada.addVelocity(V(10, 0, 0)); }, 60() { near(ada.getPosition(), [2.5, 0, 0], 0.1); "
        "near(helipad.inspect(ada).velocity, [0, 0, 0]); }");
}

BOOST_AUTO_TEST_CASE(effects_change_walking_jumping_and_falling_until_reset) {
    play_with_ada(R"(0() { ada.setMoveSpeedRate(3); },
        60() { near(ada.getPosition().z, 15, 1e-3); ada.resetPlayerEffects(); }, 120() { near(ada.getPosition().z, 20, 1e-3); })",
                  R"({"steer": {"y": 1}})");
    play_with_ada("0() { ada.setJumpSpeedRate(2); ada.setGravity(-4); }, 60() { near(ada.getPosition().y, 8, 1e-3); }",
                  R"({"jump": {}})");
    play_with_ada("0() { ada.setGravity(2); }, 60() { near(ada.getPosition().y, 1, 1e-3); }");
}

BOOST_AUTO_TEST_CASE(a_player_who_has_left_is_safe_to_use) {
    ScriptFixture fixture(js(R"(
        let gone;
        helipad.onLeave((player) => $.log((gone = player).userDisplayName, player.exists()));
        story({ 5() {
          same([gone.getPosition(), gone.getRotation(), gone.userId, helipad.players()], [null, null, null, []]);
          gone.send("t", 1); gone.setPosition(V(0, 0, 0)); gone.setRotation(new Quaternion()); gone.respawn();
          gone.addVelocity(V(0, 1, 0)); gone.setGravity(1); gone.resetPlayerEffects(); $.setPlayerScript(gone);
        } });)"));
    fixture.send_json(fixture.join("ada"), R"({"leave": {}})");
    fixture.play();
    BOOST_TEST(fixture.printed_text() == "ada false; the end");
}

BOOST_AUTO_TEST_CASE(a_vehicle_gets_events_from_its_pilot_and_no_passenger) {
    ScriptFixture fixture(ground_toml() + cart_toml());
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& bob = fixture.join("bob");
    fixture.send_json(ada, R"({"camera": {"rotation": [0, 1, 0, 1]}})");
    for (const JsonClient* peer : {&ada, &bob}) {
        fixture.send_json(*peer, R"({"ride": {}})");
        fixture.send_json(*peer, R"({"steer": {"x": 3, "y": 4, "additional_axis": -7}})", 2);
    }
    fixture.send_json(bob, R"({"camera": {"rotation": [0, 0, 0, 1]}})");
    fixture.run(1);
    BOOST_TEST(fixture.printed_text() == "ride true ada ada; look 270; steer (0.600, 0.800) ada; axis -1");
    fixture.printed.clear();
    for (const JsonClient* peer : {&bob, &ada}) fixture.send_json(*peer, R"({"dismount": {}})");
    fixture.run(1);
    BOOST_TEST(fixture.printed_text() == "steer (0.000, 0.000) ada; axis 0; ride false ada undefined");
}

BOOST_AUTO_TEST_CASE(after_a_reload_scripts_see_the_players_leave_and_come_back) {
    const std::string world =
        js("helipad.onJoin((player) => $.log('join', player.userId));") + ground_toml() + cart_toml();
    ScriptFixture fixture(world);
    const JsonClient& ada = fixture.join("ada");
    fixture.send_json(ada, R"({"ride": {}})");
    fixture.send_json(ada, R"({"steer": {"y": 1}})");
    fixture.run(5);
    BOOST_TEST(fixture.printed_text() == "join ada; ride true ada ada; steer (0.000, 1.000) ada");
    fixture.printed.clear();
    reload(fixture.room, world, fixture.now);
    fixture.run(5);
    BOOST_TEST(fixture.printed_text() ==
               "steer (0.000, 0.000) ada; ride false ada ada; join ada; ride true ada ada; steer (0.000, 1.000) ada");
}

BOOST_AUTO_TEST_CASE(a_destroyed_vehicle_puts_its_rider_down_and_frees_its_name) {
    ScriptFixture fixture(ground_toml() +
                          crate_toml("cart", "[2, 0.5, 0]", "rideable = true\n" + js("$.onRide(() => $.destroy());")));
    const JsonClient& ada = fixture.join("ada");
    fixture.send_json(ada, R"({"ride": {}})");
    BOOST_TEST(distance(fixture.position("ada"), {2, 0.5, 0}) < 1e-9);
    fixture.run(30);
    BOOST_TEST(ada.sees("ada")->stance() == "grounded");
    BOOST_TEST(!ada.sees("cart"));
    BOOST_TEST(!fixture.join("cart").closed);
    BOOST_TEST(fixture.join("cart").closed);
}

BOOST_AUTO_TEST_CASE(interact_goes_to_the_nearest_in_reach_that_listens) {
    const std::string button = js("$.onInteract((player) => $.log($.id, player.userId, $.getOwner().userId));");
    ScriptFixture fixture(mob_toml("deaf", "[1, 1, 0]", js("")) + mob_toml("near", "[2, 1, 0]", button) +
                          mob_toml("further", "[4, 1, 0]", button) + mob_toml("far", "[6, 1, 0]", button) +
                          ground_toml());
    fixture.join("bob");
    const JsonClient& ada = fixture.join("ada");
    for (const int id : {0, 3, 4, 1, 99, 2})
        fixture.send_json(ada, fmt::format(R"({{"interact": {{"entity": {}}}}})", id));
    fixture.run(70);
    BOOST_TEST(fixture.printed_text() == "2 ada ada; 3 ada ada");
    BOOST_TEST(ada.refused(v1::Refusal::NOT_ALLOWED) == 3U);
    BOOST_TEST(ada.refused(v1::Refusal::RATE_LIMIT_EXCEEDED) == 1U);
}

BOOST_AUTO_TEST_CASE(a_grabbed_item_goes_along_is_used_and_falls_when_released) {
    ScriptFixture fixture(ground_toml() + crate_toml("torch", "[0, 0.5, -2]", "grabbable = true\n" + js(R"(
        $.onGrab((grabbed, left, player) => $.log("grab", grabbed, left, player.userId, $.getGrabbingPlayer()?.userId));
        $.onUse((down) => { $.log("use", down); $.velocity = V(0, down ? 50 : 0, 0); });)")));
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& bob = fixture.join("bob");
    for (const char* message :
         {R"({"use": {"down": true}})", R"({"grab": {}})", R"({"use": {"down": true}})", R"({"steer": {"y": 1}})"}) {
        fixture.send_json(ada, message);
    }
    fixture.send_json(bob, R"({"grab": {"entity": 2}})");
    fixture.send_json(bob, R"({"release": {}})");
    fixture.run(60);
    BOOST_TEST(distance(fixture.position("torch"), {0, 1.17, -5.95}) < 0.01);
    BOOST_TEST(ada.sees("torch")->carrier() == fixture.id("ada"));
    BOOST_TEST(ada.refused(v1::Refusal::NOT_ALLOWED) == 1U);
    BOOST_TEST(bob.refused(v1::Refusal::NOT_ALLOWED) == 2U);

    fixture.send_json(ada, R"({"leave": {}})");
    fixture.run(120);
    BOOST_TEST(fixture.printed_text() ==
               "grab true false ada ada; use true; use false; grab false false ada undefined");
    BOOST_TEST(distance(fixture.position("torch"), {0, 0.5, -5.95}) < 0.01);
}

BOOST_AUTO_TEST_CASE(an_item_cannot_be_put_down_through_a_wall) {
    ScriptFixture fixture(ground_toml() + entity_toml("wall", "solid", "[9, 9, 0.05]", "[0, 0, -0.4]") +
                          entity_toml("key", "platform", "[0.1, 0.1, 0.1]", "[0, 1, 1]", "grabbable = true"));
    const JsonClient& ada = fixture.join("ada");
    fixture.send_json(ada, R"({"grab": {}})");
    fixture.run(1);
    fixture.send_json(ada, R"({"release": {}})");
    fixture.run(9);
    BOOST_TEST(distance(fixture.position("key"), {0, 1.17, -0.325}) < 0.01);
}

BOOST_AUTO_TEST_CASE(what_a_script_sends_reaches_that_player_alone) {
    ScriptFixture fixture(mob_toml("actor", "[0, 0, 0]", js(R"($.onStart(() => {
        const ada = helipad.find("ada");
        $.setPlayerScript(ada);
        ada.send("hi\ud800", { at: V(1, 2, 3), who: ada, odd: [NaN, "\"\n\udc00港"] });
    });)")));
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& bob = fixture.join("bob");
    fixture.run(1);
    const std::vector<v1::Event> events = ada.all(&v1::ServerMessage::event);
    BOOST_TEST_REQUIRE(events.size() >= 2U);
    BOOST_TEST(events[events.size() - 2].player_script().entity() == 1U);
    const v1::ScriptMessage& message = events.back().script_message();
    BOOST_TEST((message.entity() == 1 && message.type() == "hi\uFFFD"));
    BOOST_TEST(protocol::compact_json(message.arg()) ==
               "{\"at\":{\"x\":1,\"y\":2,\"z\":3},\"odd\":[null,\"\\\"\\n\uFFFD港\"],\"who\":2}");
    BOOST_TEST(std::ranges::none_of(bob.all(&v1::ServerMessage::event), &v1::Event::has_script_message));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
