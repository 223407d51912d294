#include "tests/script/script_fixture.hpp"
#include "tests/support/prediction_trial.hpp"

namespace helipad::testing {
namespace {

BOOST_AUTO_TEST_SUITE(binary_clients)

BOOST_AUTO_TEST_CASE(they_follow_scripted_moves_new_paths_tiles_and_public_state) {
    const std::string rules = js(R"(story({ 120() {
        helipad.path("route").replace([V(0, 3, 0), V(0, 3, 20)]);
        helipad.tiles("wall").set(40, 0, "stone");
        for (let y = 0; y < 12; ++y) for (let x = 0; x < 3; ++x) helipad.tiles("wall").set(x, y, null);
        helipad.publicState.score = 7; delete helipad.publicState.old;
    }, 0() { helipad.publicState.old = helipad.publicState.kept = true; } });)");
    VirtualNetwork network(
        world_from(rules + ground_toml() + ladder_toml() +
                   "[[path]]\nname = 'route'\npoints = [{ position = [9, 3, 0] }, { position = [19, 3, 0] }]\n" +
                   "[[entity]]\nname = 'follower'\nkind = 'mob'\nfollow = { path = 'route', speed = 1 }\n" +
                   entity_toml("door", "platform", "[1, 1, 1]", "[5, 0, 0]",
                               js("$.onUpdate(() => helipad.time > 1 && $.setPosition(V(5, helipad.time, 0)));"))));
    const TestClient& ada = network.add("ada", bad_network());
    network.run(5);
    BOOST_TEST(distance(ada.client->latest(3)->pose.position, {5, 5, 0}) < 0.3);
    BOOST_TEST(ada.client->latest(3)->description->streamed());
    BOOST_TEST(distance(ada.client->latest(2)->pose.position, {0, 3, -5}) < 0.3);
    const TileLayer& wall = ada.client->terrain().tile_layers.at("wall");
    BOOST_TEST((wall.at({40, 0}) != nullptr && wall.at({0, 0}) == nullptr));
    const auto& state = ada.client->public_state().fields();
    BOOST_TEST((state.size() == 2 && state.at("score").number_value() == 7 && state.at("kept").bool_value()));
    BOOST_TEST(ada.count([](const v1::ServerMessage& message) { return message.scenery().has_public_state(); }) == 2);
}

BOOST_AUTO_TEST_CASE(walking_is_still_predicted_with_effects_and_an_item_in_hand) {
    VirtualNetwork network(world_from(
        js("helipad.onJoin((ada) => { ada.setMoveSpeedRate(2.3); ada.setJumpSpeedRate(1.4); ada.setGravity(-5); });") +
        ground_toml() + crate_toml("torch", "[2, 0.5, 0]", "grabbable = true")));
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    network.run(2);
    ada.client->grab();
    network.run(1);
    BOOST_TEST((network.entity("torch").carrier == network.entity("ada").id));

    std::vector<double> corrections;
    ada.after_update = [&] { corrections.push_back(ada.client->stats().last_correction); };
    for (int turn = 0; turn < 20; ++turn) {
        ada.client->steer({std::sin(turn), 1});
        if (turn % 8 == 0) ada.client->jump();
        network.run(0.5);
    }
    BOOST_TEST(network.entity("ada").pose.position.z < -80);
    BOOST_TEST(ada.client->stats().corrections > 100U);
    BOOST_TEST(percentile(corrections, 0.95) < 0.02);
}

BOOST_AUTO_TEST_CASE(a_scripted_vehicle_is_interpolated) {
    VirtualNetwork network(world_from(ground_toml() + helicopter_toml() +
                                      js("$.onSteerAdditionalAxis((up) => { $.velocity = V(0, 9 * up, 0); });")));
    const TestClient& ada = network.add("ada", {}, with_prediction());
    network.run(1);
    ada.client->ride();
    network.run(1);
    const std::uint64_t corrections = ada.client->stats().corrections;
    ada.client->steer({}, {}, 1);
    network.run(0.5);
    BOOST_TEST(ada.client->stats().corrections == corrections);
    const double drawn = ada.client->scene().find(2)->pose.position.y;
    BOOST_TEST((drawn > 2 && drawn < network.entity("craft").pose.position.y));
}

BOOST_AUTO_TEST_CASE(a_client_is_told_how_many_messages_an_outage_has_cost_it) {
    VirtualNetwork network(world_from(js(R"($.onUpdate(() => {
        if (helipad.tick >= 120 && helipad.tick < 320)
          for (let i = 0; i < 10; i++) helipad.players()[0].send("news", "x".repeat(400));
        });)") + ground_toml()));
    TestClient& ada = network.add("ada");
    network.run(1);
    ++ada.route.address;
    ada.route.disconnected = true;
    network.run(6);
    ada.route.disconnected = false;
    network.run(10);
    const std::uint64_t lost = ada.client->stats().notices_lost;
    BOOST_TEST(lost > 0U);
    BOOST_TEST(lost + ada.count(&v1::ServerMessage::has_event) == 2000U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
