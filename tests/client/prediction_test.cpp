#include <boost/test/unit_test.hpp>

#include "tests/sim/levels.hpp"
#include "tests/support/prediction_trial.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

Vec3 drawn_position(const TestClient& test_client, std::uint32_t id) {
    return test_client.client->scene().find(id)->pose.position;
}

Vec3 drawn_on_deck(const TestClient& viewer, std::uint32_t id) {
    const client::Scene scene = viewer.client->scene();
    return inverse(scene.find(1)->pose) * scene.find(id)->pose.position;
}

// The largest correction while the player runs to and fro, jumping, and steering down for every third jump.
double worst_correction(const sim::WorldDef& def) {
    VirtualNetwork network(def);
    TestClient& ada = network.add("ada", {.delay = std::chrono::milliseconds(75)}, with_prediction());
    network.run(3);
    double worst = 0;
    ada.after_update = [&] { worst = std::max(worst, ada.client->stats().last_correction); };
    for (int leg = 0; leg < 12; ++leg) {
        const Vec3 start = network.entity("ada").pose.position;
        ada.client->steer({leg % 4 < 2 ? 0.73 : -0.73, leg % 3 == 2 ? -0.6 : 0});
        ada.client->jump();
        network.run(1.3);
        BOOST_TEST(distance(network.entity("ada").pose.position, start) > 1);
    }
    BOOST_TEST(ada.client->stats().corrections > 100U);
    return worst;
}

TrialResult trial_named(const std::string& name) {
    const std::vector<PredictionScenario> scenarios = prediction_scenarios();
    const auto found = std::ranges::find(scenarios, name, &PredictionScenario::name);
    BOOST_TEST_REQUIRE((found != scenarios.end()));
    return prediction_trial(*found, 60, 1);
}

BOOST_AUTO_TEST_SUITE(prediction)

BOOST_AUTO_TEST_CASE(a_side_scroller_is_predicted_from_what_the_wire_says) {
    TileLayer layer = scenes::side_view({".....===./\\.====....", "####################"});
    layer.plane.yaw = 0.4;
    sim::EntityDef lift =
        scenes::tracked(scenes::solid("lift", {3, 0.2, 3}, layer.plane.to_world({56, 8})), {0, 2, 0}, 2);
    lift.one_way = true;
    BOOST_TEST(worst_correction(scenes::side_scroller(layer, layer.plane.to_world({56, 0}), {lift})) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_mesh_is_predicted_from_what_the_wire_says) {
    BOOST_TEST(worst_correction(scenes::world_of({scenes::hills()}, {-4.3, 1, -9.2})) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_run_on_stairs_is_predicted) {
    std::vector entities{scenes::ground()};
    for (int i = 0; i < 12; ++i)
        entities.push_back(scenes::solid(std::to_string(i), {40, 0.25, 40}, {22 + 0.25 * i, 0.25 * i + 0.125, 0}));
    sim::WorldDef def = scenes::world_of(entities, {-8, 0, 0});
    def.character.walk_speed = 15;
    BOOST_TEST(worst_correction(def) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_bad_network_hardly_corrects_any_activity) {
    for (const PredictionScenario& scenario : prediction_scenarios()) {
        BOOST_TEST_INFO_SCOPE(scenario.name);
        const TrialResult result = prediction_trial(scenario, 60, 1);
        BOOST_TEST(result.travelled > 50);
        BOOST_TEST(result.corrections.size() > 500U);
        BOOST_TEST(percentile(result.corrections, 0.99) < 1e-3);
        BOOST_TEST(percentile(result.errors, 0.99) < 3e-3);
        BOOST_TEST(percentile(result.errors, 1) < 0.02);
        BOOST_TEST(result.refusals == 0);
    }
}

BOOST_AUTO_TEST_CASE(a_vehicle_with_a_load_stays_steady) {
    for (const PredictionScenario& scenario : load_scenarios()) {
        BOOST_TEST_INFO_SCOPE(scenario.name);
        const TrialResult result = prediction_trial(scenario, 60, 1);
        BOOST_TEST(result.travelled > 50);
        BOOST_TEST(result.corrections.size() > 500U);
        // The client foresees neither a script's change of the length, nor what the load runs into.
        BOOST_TEST(percentile(result.errors, 0.5) <
                   (scenario.activity == PredictionScenario::Activity::fly ? 1e-4 : 0.01));
        BOOST_TEST(percentile(result.errors, 0.9) < 0.03);
        BOOST_TEST(percentile(result.corrections, 0.99) < 0.15);
    }
}

BOOST_AUTO_TEST_CASE(the_trials_do_what_their_names_say) {
    const TrialResult jumping = trial_named("on and off a deck");
    BOOST_TEST(jumping.jumps_onto_deck >= 5);
    BOOST_TEST(jumping.jumps_off_deck >= 5);

    const TrialResult side = trial_named("in a side-scroller");
    const Vec3 extent = side.range.max - side.range.min;
    BOOST_TEST(extent.x > 16);
    BOOST_TEST(extent.y > 2);
    BOOST_TEST(extent.z < 1e-9);
    BOOST_TEST(side.ticks_climbing > 0);

    const TrialResult scripted = trial_named("at scripted speeds");
    BOOST_TEST(scripted.top_speed == 5 * 1.7, boost::test_tools::tolerance(0.01));
    BOOST_TEST(scripted.highest_jump == std::pow(5 * 1.3, 2) / (2 * 6.1), boost::test_tools::tolerance(0.01));

    const TrialResult frozen = trial_named("frozen on a deck");
    BOOST_TEST(frozen.top_speed == 0);
    BOOST_TEST(frozen.highest_jump == 0);
}

BOOST_AUTO_TEST_CASE(a_player_who_is_frozen_in_mid_stride_is_corrected_once_and_then_drawn_where_she_stands) {
    const PredictionScenario scenario{
        .world = ground_toml(),
        .script = "$.onUpdate(() => { if (helipad.tick === 300) helipad.players()[0].setMoveSpeedRate(0); });"};
    VirtualNetwork network(scenario.world_def());
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    ada.client->steer({1, 0});
    network.run(4);
    int surprises = 0;
    std::uint64_t checks = 0;
    ada.after_update = [&] {
        const client::ClientStats stats = ada.client->stats();
        if (std::exchange(checks, stats.corrections) != stats.corrections && stats.last_correction > 1e-3) ++surprises;
    };
    network.run(3);
    BOOST_TEST(surprises == 1);
    BOOST_TEST(distance(drawn_position(ada, ada.id()), network.entity("ada").pose.position) < 1e-3);
}

// The prediction holds only what is near, so these meet things that were far away at the last state from the server.
BOOST_AUTO_TEST_CASE(a_very_fast_runner_is_predicted_to_stop_at_a_distant_wall) {
    sim::WorldDef def = scenes::world_of({scenes::ground(), scenes::solid("east", {1, 9, 400}, {40, 0, 0}),
                                          scenes::solid("west", {1, 9, 400}, {-40, 0, 0})});
    def.character.walk_speed = 100;
    VirtualNetwork network(def);
    TestClient& ada = network.add("ada", {.delay = std::chrono::milliseconds(75)}, with_prediction());
    network.run(3);
    double furthest = 0;
    ada.after_update = [&] { furthest = std::max(furthest, std::abs(drawn_position(ada, ada.id()).x)); };
    for (const double direction : {1, -1, 1}) {
        ada.client->steer({direction, 0});
        network.run(1.3);
    }
    BOOST_TEST(furthest == 39.2, boost::test_tools::tolerance(1e-3));
}

BOOST_AUTO_TEST_CASE(a_push_from_a_very_fast_platform_is_predicted) {
    const sim::EntityDef ram = scenes::box("ram", sim::EntityKind::platform, {2, 3, 8}, {-200, 1.5, 0});
    for (const sim::EntityDef& pusher :
         {scenes::shuttling(ram, {220, 0, 0}, 50), scenes::tracked(ram, {220, 0, 0}, 4.4)}) {
        VirtualNetwork network(scenes::world_of({scenes::ground(), pusher}));
        TestClient& ada = network.add("ada", {.delay = std::chrono::milliseconds(75)}, with_prediction());
        network.run(3);
        double worst = 0;
        ada.after_update = [&] { worst = std::max(worst, ada.client->stats().last_correction); };
        network.run(2);
        BOOST_TEST(network.entity("ada").pose.position.x > 20);
        BOOST_TEST(worst < 1e-3);
    }
}

BOOST_AUTO_TEST_CASE(a_bad_network_hardly_corrects_take_offs_and_landings) {
    for (const PredictionScenario& scenario : landing_scenarios()) {
        BOOST_TEST_INFO_SCOPE(scenario.name);
        const TrialResult result = prediction_trial(scenario, 60, 1);
        BOOST_TEST(result.landings >= 5);
        BOOST_TEST(result.corrections.size() > 500U);
        BOOST_TEST(percentile(result.corrections, 0.99) < 0.05);
        BOOST_TEST(result.refusals == 0);
    }
}

BOOST_AUTO_TEST_CASE(an_input_moves_the_picture_in_the_next_frame) {
    for (const PredictionScenario& scenario : response_scenarios()) {
        for (const double frame_rate : {30, 60, 144, 240}) {
            for (std::uint64_t seed = 1; seed <= 10; ++seed)
                BOOST_TEST(response_frames(scenario, frame_rate, seed) == 1,
                           scenario.name << " at " << frame_rate << " Hz, seed " << seed);
        }
    }
}

BOOST_AUTO_TEST_CASE(riders_are_drawn_still_on_their_deck) {
    VirtualNetwork network(
        world_from(deck_toml("velocity = [6, 0, 0]\nspin = [0, 0.8, 0]") + spawn_toml("[-9, 0.25, 4]")));
    TestClient& ada = network.add("ada", bad_network(1), with_prediction());
    const TestClient& bob = network.add("bob", bad_network(2));
    network.run(3);
    const Vec3 own = drawn_on_deck(ada, ada.id());
    const Vec3 other = drawn_on_deck(ada, bob.id());
    double slip = 0;
    ada.after_update = [&] {
        slip = std::max({slip, distance(drawn_on_deck(ada, ada.id()), own),
                         distance(drawn_on_deck(ada, bob.id()), other), distance(drawn_on_deck(bob, ada.id()), own)});
    };
    network.run(60);
    BOOST_TEST(slip < 0.005);
}

BOOST_AUTO_TEST_CASE(another_players_jump_stays_over_its_place_on_the_deck) {
    VirtualNetwork network(world_from(deck_toml("velocity = [10, 0, 0]")));
    TestClient& ada = network.add("ada", bad_network(1), with_prediction());
    const TestClient& bob = network.add("bob");
    network.run(3);
    const Vec3 start = drawn_on_deck(ada, bob.id());
    double slip = 0;
    double height = 0;
    ada.after_update = [&] {
        const Vec3 moved = drawn_on_deck(ada, bob.id()) - start;
        slip = std::max(slip, std::hypot(moved.x, moved.z));
        height = std::max(height, moved.y);
    };
    bob.client->jump();
    network.run(3);
    BOOST_TEST(height > 1);
    BOOST_TEST(slip < 0.05);
}

BOOST_AUTO_TEST_CASE(others_glide_at_their_true_speed) {
    VirtualNetwork network(world_from(ground_toml()));
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    const TestClient& bob = network.add("bob");
    bob.client->steer({1, 0});
    network.run(4);
    Vec3 last = drawn_position(ada, bob.id());
    Time last_time = network.now();
    std::vector<double> speeds;
    ada.after_update = [&] {
        const Vec3 position = drawn_position(ada, bob.id());
        speeds.push_back((position.x - std::exchange(last, position).x) /
                         to_seconds(network.now() - std::exchange(last_time, network.now())));
    };
    network.run(20);
    speeds.erase(speeds.begin());
    BOOST_TEST(percentile(speeds, 0.001) > 4.3);
    BOOST_TEST(percentile(speeds, 1) < 5.7);
}

BOOST_AUTO_TEST_CASE(a_surprise_is_smoothed_and_a_long_teleport_is_not) {
    VirtualNetwork network(world_from(ground_toml()));
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    network.run(3);
    double longest_step = 0;
    double correction = 0;
    Vec3 last = drawn_position(ada, ada.id());
    ada.after_update = [&] {
        const Vec3 position = drawn_position(ada, ada.id());
        longest_step = std::max(longest_step, distance(position, std::exchange(last, position)));
        correction = std::max(correction, ada.client->stats().last_correction);
    };
    network.room.place(network.entity("ada").id, {1, 0, 0}, {});
    network.run(1.5);
    BOOST_TEST(longest_step < 0.25);
    BOOST_TEST(correction == 1, boost::test_tools::tolerance(0.001));
    BOOST_TEST(last.x == 1, boost::test_tools::tolerance(0.001));
    network.room.place(network.entity("ada").id, {51, 0, 0}, {});
    network.run(1);
    BOOST_TEST(longest_step == 50, boost::test_tools::tolerance(0.001));
}

BOOST_AUTO_TEST_CASE(pilot_and_passenger_both_see_each_other_in_their_seats) {
    VirtualNetwork network(world_from(ground_toml() + helicopter_toml()));
    TestClient& pilot = network.add("pilot", bad_network(1), with_prediction());
    pilot.client->ride();
    network.run(2);
    const TestClient& passenger = network.add("passenger", bad_network(2), with_prediction());
    passenger.client->ride();
    network.run(3);
    pilot.client->steer({0, 1});
    pilot.client->look(yaw_rotation(2, -0.4));
    pilot.after_update = [&] {
        for (const TestClient* viewer : {static_cast<const TestClient*>(&pilot), &passenger}) {
            const client::Scene scene = viewer->client->scene();
            const Pose craft = scene.find(2)->pose;
            BOOST_TEST_REQUIRE(distance(scene.find(pilot.id())->pose.position, craft * Vec3{0, -0.5, -1}) < 0.005);
            BOOST_TEST_REQUIRE(distance(scene.find(passenger.id())->pose.position, craft * Vec3{0, -0.5, 1}) < 0.005);
        }
    };
    network.run(5);
    BOOST_TEST(drawn_position(passenger, 2).y > 10);
}

BOOST_AUTO_TEST_CASE(nonsense_from_the_game_is_refused_and_spoils_no_prediction) {
    VirtualNetwork network(world_from(ground_toml()));
    TestClient& ada = network.add("ada", {}, with_prediction());
    network.run(1);
    ada.client->steer({std::nan(""), 1});
    ada.client->look({0, 0, 0, 0});
    network.run(1);
    BOOST_TEST(ada.count(&v1::ServerMessage::has_refusal) == 2);
    BOOST_TEST(length(drawn_position(ada, ada.id())) < 0.03);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
