#include <boost/test/unit_test.hpp>

#include "tests/sim/levels.hpp"
#include "tests/support/drawing_trial.hpp"
#include "tests/support/prediction_trial.hpp"

namespace helipad::testing {
namespace {

BOOST_AUTO_TEST_SUITE(drawing)

BOOST_AUTO_TEST_CASE(a_body_above_a_moving_deck_is_drawn_where_it_is_against_that_deck) {
    for (const DrawingScenario& scenario : over_deck_scenarios()) {
        BOOST_TEST_INFO_SCOPE(scenario.name);
        const DrawingResult result = drawing_trial(scenario, 30, 1);
        BOOST_TEST_REQUIRE(result.deck_errors.size() > 200U);
        BOOST_TEST(percentile(result.deck_errors, 1) < 0.1);
        BOOST_TEST(percentile(result.sinking, 1) < 0.03);
        BOOST_TEST(percentile(result.jolts, 1) < 0.1);
    }
}

BOOST_AUTO_TEST_CASE(a_body_over_fixed_ground_is_not_dragged_along_by_what_passes) {
    for (const DrawingScenario& scenario : over_ground_scenarios()) {
        BOOST_TEST_INFO_SCOPE(scenario.name);
        BOOST_TEST(percentile(drawing_trial(scenario, 20, 1).world_errors, 1) < 0.02);
    }
}

// No drawing can be right against both decks at their seam, and smooth too.
BOOST_AUTO_TEST_CASE(a_body_glides_from_one_deck_to_an_abutting_one_within_half_a_second) {
    const DrawingResult result = drawing_trial(abutting_decks_scenario(), 30, 1);
    BOOST_TEST(result.approaches >= 5);
    BOOST_TEST(percentile(result.settled_deck_errors, 1) < 0.1);
    BOOST_TEST(percentile(result.jolts, 1) < 0.1);
}

BOOST_AUTO_TEST_CASE(a_hanging_body_stays_behind_when_the_deck_beneath_it_starts_over) {
    sim::EntityDef deck = scenes::shuttling(scenes::deck(), {30, 0, 0}, 6);
    deck.follow->ping_pong = false;
    sim::WorldDef def = scenes::world_of({deck, scenes::crate("crate", {30, 1.5, 0})}, {0, 0, 40});
    def.gravity = 0;
    VirtualNetwork network(def);
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    network.run(2);
    std::vector<double> offsets;
    ada.after_update = [&] { offsets.push_back(std::abs(ada.client->scene().find(2)->pose.position.x - 30)); };
    network.run(10);
    BOOST_TEST(percentile(offsets, 1) > 1);
    BOOST_TEST(percentile(offsets, 1) < 2.5);
    BOOST_TEST(offsets.back() < 0.01);
}

BOOST_AUTO_TEST_CASE(mobs_are_drawn_on_their_paths_through_bends_reversals_and_jumps) {
    const sim::EntityDef mob = scenes::mob("mob", {5, 1, 0});
    sim::EntityDef looping = scenes::shuttling(mob, {9, 0, 0}, 7);
    looping.follow->ping_pong = false;
    for (const sim::EntityDef& follower : {scenes::circling(mob, 8, 6), scenes::circling(mob, 0.5, 6),
                                           scenes::shuttling(mob, {3.3, 0, 0}, 7), looping}) {
        VirtualNetwork network(scenes::world_of({follower, scenes::ground()}));
        TestClient& ada = network.add("ada", bad_network(), with_prediction());
        network.run(2);
        std::vector<double> speeds;
        ada.after_update = [&] {
            const client::Scene scene = ada.client->scene();
            const client::SceneEntity& drawn = *scene.find(1);
            const MotionSample real = sample(*network.entity("mob").motion, scene.tick / 60);
            BOOST_TEST_REQUIRE(distance(drawn.pose.position, real.pose.position) < 0.02);
            BOOST_TEST_REQUIRE(angle_between(drawn.pose.rotation, real.pose.rotation) < 0.02);
            BOOST_TEST_REQUIRE(std::abs(*drawn.progress - *real.progress) < 0.02);
            speeds.push_back(length(drawn.velocity));
        };
        network.run(20);
        BOOST_TEST(percentile(speeds, 0.5) == follower.follow->speed, boost::test_tools::tolerance(0.03));
    }
}

BOOST_AUTO_TEST_CASE(the_scene_follows_what_enters_and_leaves_the_view) {
    std::vector entities{scenes::ground()};
    for (int i = 0; i < 40; ++i) {
        const std::string name = std::to_string(i);
        const Vec3 position{4.0 * i, 0.5, 3};
        entities.push_back(i % 2 == 0 ? scenes::crate(name, position) : scenes::solid(name, {1, 1, 1}, position));
        entities.push_back(scenes::part(name + "-lid", name, {1, 0.1, 1}, {0, 0.55, 0}));
    }
    sim::WorldDef def = scenes::world_of(entities);
    def.interest_radius = 12;
    VirtualNetwork network(def);
    TestClient& ada = network.add("ada", bad_network(), with_prediction());
    ada.client->steer({1, 0});
    network.run(3);
    ada.after_update = [&] {
        const client::Scene scene = ada.client->scene();
        const client::Scene latest = ada.client->latest();
        BOOST_TEST_REQUIRE(scene.entities.size() == latest.entities.size());
        for (std::size_t i = 0; i < scene.entities.size(); ++i) {
            const client::SceneEntity& drawn = scene.entities[i];
            BOOST_TEST_REQUIRE(drawn.description == latest.entities[i].description);
            if (drawn.id != ada.id())
                BOOST_TEST_REQUIRE(distance(drawn.pose.position, latest.entities[i].pose.position) < 0.01);
        }
    };
    network.run(20);
    BOOST_TEST(ada.client->scene().find(2) == nullptr);
    BOOST_TEST(ada.client->scene().entities.size() > 10U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
