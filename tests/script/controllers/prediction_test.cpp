#include <random>

#include "core/client/prediction/predictor.hpp"
#include "tests/script/controllers/controller_fixture.hpp"
#include "tests/support/controller_trials.hpp"

namespace helipad::testing {
namespace {

// Steers and presses the world's buttons at random for a minute. Returns the corrections.
std::vector<double> corrections_of(VirtualNetwork& network, TestClient& ada) {
    std::mt19937_64 random(1);
    const auto chance = [&](double share) { return std::uniform_real_distribution()(random) < share; };
    const auto any = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
    network.run(3);
    ada.before_update = [&] {
        if (chance(0.05)) ada.client->steer({any(), any()});
        for (const std::string& button : ada.client->welcome().buttons())
            if (chance(0.04)) ada.client->hold(button, chance(0.5));
    };
    std::vector<double> corrections;
    std::uint64_t checks = ada.client->stats().corrections;
    ada.after_update = [&] {
        const client::ClientStats stats = ada.client->stats();
        if (std::exchange(checks, stats.corrections) != stats.corrections) corrections.push_back(stats.last_correction);
    };
    network.run(60);
    ada.before_update = ada.after_update = nullptr;
    BOOST_TEST_REQUIRE(corrections.size() > 500U);
    BOOST_TEST(ada.count(&v1::ServerMessage::has_refusal) == 0);
    return corrections;
}

BOOST_AUTO_TEST_SUITE(predicted_controllers)

BOOST_AUTO_TEST_CASE(a_bad_network_hardly_corrects_the_shipped_controllers) {
    for (const PredictionScenario& scenario : controller_scenarios()) {
        BOOST_TEST_INFO_SCOPE(scenario.name);
        const TrialResult result = prediction_trial(scenario, 60, 1);
        BOOST_TEST((result.corrections.size() > 500U && result.travelled > 100 && result.refusals == 0));
        BOOST_TEST(percentile(result.corrections, 0.99) < 0.02);
    }
}

BOOST_AUTO_TEST_CASE(a_vehicle_is_predicted_with_what_its_long_rays_find) {
    VirtualNetwork network(world_from(ground_toml() + entity_toml("roof", "solid", "[900, 1, 900]", "[0, 42.5, 0]") +
                                      crate_toml("craft", "[2, 2, 0]", "seats = [[0, 0.5, 0]]\n" + controller(R"(
        export default { step(body, input) {
            const { distance } = body.raycast(body.position, new Vector3(0, 1, 0), 99) ?? { distance: 0 };
            const push = new Vector3(9 * input.move.x, 9 * (distance - 40) - body.gravity, 9 * input.move.y);
            body.addForce(push.sub(body.velocity).multiplyScalar(body.mass));
        } };)"))));
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    ada.client->ride();
    BOOST_TEST(percentile(corrections_of(network, ada), 0.99) < 0.002);
    BOOST_TEST((network.entity("ada").seat == 0U && length(network.entity("craft").pose.position) > 5));
}

BOOST_AUTO_TEST_CASE(a_vehicle_is_predicted_without_the_gravity_that_its_script_has_turned_off) {
    VirtualNetwork network(
        world_from(ground_toml() + controlled_helicopter_toml("[2, 3, 0]") + js("$.useGravity = false;")));
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    ada.client->ride();
    BOOST_TEST(percentile(corrections_of(network, ada), 0.9) < 0.002);
}

BOOST_AUTO_TEST_CASE(a_controller_that_fails_falls_back_on_both_sides_alike) {
    for (const std::string_view failure : {"null.x", "for (;;)"}) {
        VirtualNetwork network(world_from(
            character_toml(fmt::format("export default {{ step(body, input) {{ if (input.move.x > 0.5) {}; "
                                       "body.velocity = new Vector3(input.direction.x, -1, input.direction.z); }} }};",
                                       failure)) +
            ground_toml()));
        BOOST_TEST(percentile(corrections_of(network, network.add("ada", bad_network(), with_prediction())), 0.99) <
                   0.002);
        BOOST_TEST(network.world().controller_failures() > 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_client_without_an_engine_interpolates) {
    VirtualNetwork network(world_from(character_toml() + ground_toml()));
    const TestClient& ada = network.add("ada", bad_network(), {.predictor = client::make_replica_predictor()});
    ada.client->steer({0, 1});
    network.run(4);
    BOOST_TEST(ada.client->stats().corrections == 0U);
    const double behind = ada.client->scene().find(ada.id())->pose.position.z - network.entity("ada").pose.position.z;
    BOOST_TEST((behind > 0.5 && behind < 1.5));
}

BOOST_AUTO_TEST_CASE(a_hundred_short_hops_come_out_at_their_own_height) {
    for (const auto& [drawn, on_server] : short_hops(100, 1)) {
        BOOST_TEST((on_server > 0.5 && on_server < 1.5), on_server);
        BOOST_TEST(std::abs(drawn - on_server) < 0.01);
    }
}

BOOST_AUTO_TEST_CASE(a_tap_within_one_frame_arrives_and_others_see_the_shared_state) {
    VirtualNetwork network(world_from(shipped_character_toml("shooter") + ground_toml()));
    const TestClient& ada = network.add("ada", bad_network(), with_prediction());
    const TestClient& bob = network.add("bob", bad_network(2));
    BOOST_TEST(ada.client->hold("sprint", true));
    network.run(2);
    BOOST_TEST(!ada.client->hold("fly", true));
    for (const bool down : {true, false}) ada.client->hold("jump", down);
    BOOST_TEST(network.run_until([&] { return network.entity("ada").pose.position.y > 0.5; }, 1));

    ada.client->hold("crouch", true);
    network.run(0.02);
    BOOST_TEST(ada.client->controller_of(ada.id())->height == 1.1);
    BOOST_TEST(ada.client->controller_of(ada.id())->fields.size() == 4U);
    BOOST_TEST(bob.client->controller_of(ada.id())->height > 1.7);
    network.run(1);
    const client::ControllerView seen = bob.client->controller_of(ada.id()).value();
    BOOST_TEST((seen.height < 1.2 && seen.fields.size() == 2 && seen.fields[1].name == "crouching" &&
                seen.fields[1].value == 1));
    BOOST_TEST(!bob.client->controller_of(1));
}

BOOST_AUTO_TEST_CASE(shots_hit_what_was_seen_on_the_ground_and_on_a_ship) {
    for (const ShootingRange& range : shooting_ranges()) {
        BOOST_TEST_INFO_SCOPE(range.name);
        BOOST_TEST(count_hits(range, 100, 0, 1) >= 99);
        BOOST_TEST(count_hits(range, 100, 0.5, 1) == 0);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
