#include "tests/room/json_room.hpp"
#include "tests/support/matches_server.hpp"
#include "tests/support/prediction_trial.hpp"

namespace helipad::testing {
namespace {

BOOST_AUTO_TEST_SUITE(reloading)

BOOST_AUTO_TEST_CASE(a_character_walks_on_under_the_new_rules_with_a_new_id) {
    JsonRoom fixture;
    const JsonClient& ada = fixture.join("ada");
    fixture.send_json(ada, R"({"steer":{"x":-1}})");
    fixture.run(60);
    reload(fixture.room, "[character]\nwalk_speed = 2\n" + ground_toml(), fixture.now);
    fixture.run(60);
    BOOST_TEST(fixture.position("ada").x == -7, boost::test_tools::tolerance(1e-6));
    BOOST_TEST(ada.all(&v1::ServerMessage::welcome).at(1).entity() == 4U);
    BOOST_TEST(ada.sees("ground")->id() == 1U);
    BOOST_TEST(!ada.sees("craft"));
}

BOOST_AUTO_TEST_CASE(a_rider_keeps_its_place_on_a_deck_that_keeps_its_phase) {
    const auto toml = [](int height) {
        return fmt::format(
                   "[[path]]\nname = 'p'\npoints = [{{ position = [0, {0}, 0] }}, {{ position = [99, {0}, 0] }}]\n",
                   height) +
               deck_toml("follow = { path = 'p', speed = 3, cubic = false }");
    };
    JsonRoom fixture(toml(0));
    fixture.join("ada");
    fixture.run(120);
    reload(fixture.room, toml(7), fixture.now);
    fixture.run(60);
    BOOST_TEST(distance(fixture.position("ada"), {12, 7.25, 0}) < 0.03);
}

BOOST_AUTO_TEST_CASE(a_flight_goes_on_as_if_nothing_had_happened) {
    const auto height = [](bool reloads) {
        JsonRoom fixture;
        const JsonClient& ada = fixture.join("ada");
        fixture.send_json(ada, R"({"ride":{}})");
        fixture.send_json(ada, R"({"steer":{"y":1}})");
        fixture.run(120);
        if (reloads) reload(fixture.room, helicopter_toml("[50, 0.75, 0]") + ground_toml(), fixture.now);
        fixture.run(120);
        return fixture.position("ada");
    };
    BOOST_TEST(height(false).y > 10);
    BOOST_TEST(distance(height(true), height(false)) < 0.001);
}

BOOST_AUTO_TEST_CASE(a_pilot_whose_helicopter_is_gone_is_on_foot_and_a_dropped_player_can_still_resume) {
    JsonRoom fixture;
    const JsonClient& ada = fixture.join("ada");
    fixture.send_json(ada, R"({"ride":{}})");
    fixture.room.disconnect(ada.id, room::DisconnectReason::dropped);
    reload(fixture.room, ground_toml(), fixture.now);
    const JsonClient& again =
        fixture.connect(fmt::format(R"({{"join":{{"resume":"{}"}}}})", ada.welcome().resume_token()));
    fixture.run(60);
    BOOST_TEST(again.sees("ada")->stance() == "grounded");
    BOOST_TEST(again.sees("ada")->id() == again.welcome().entity());
}

BOOST_AUTO_TEST_CASE(a_predicting_client_on_a_bad_network_follows_even_a_new_tick_rate) {
    VirtualNetwork network(world_from(ground_toml() + helicopter_toml()));
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    double turn = 0;
    ada.before_update = [&] { ada.client->steer({1, 0}, turn += 0.01); };
    ada.after_update = [&] { std::ignore = ada.client->scene(); };
    network.run(3);
    reload(network.room, "tick_rate = 30\n" + ladder_toml() + ground_toml(), network.now());
    network.run(3);
    ada.before_update = nullptr;
    ada.client->steer({});
    network.run(2);
    BOOST_TEST(matches_server(ada, network.world()));
    BOOST_TEST(distance(ada.client->scene().find(ada.id())->pose.position, network.entity("ada").pose.position) < 0.01);
    BOOST_TEST(ada.client->stats().resumes == 0U);
    BOOST_TEST(ada.client->terrain().tile_layers.contains("wall"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
