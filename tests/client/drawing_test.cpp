#include <boost/test/unit_test.hpp>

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

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
