#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/virtual_network.hpp"

// How a predicting player on a bad network sees a body near a moving deck, judged against the server's true state.
namespace helipad::testing {

struct DrawingScenario {
    // What the viewer, "ada", and the other player, "bob", do.
    enum class Play : std::uint8_t { watch, bob_lands, bob_lands_with_ada, bob_jumps_across, ada_flies, ada_jumps };

    std::string name;
    sim::WorldDef world;
    std::string body = "crate";
    std::vector<std::string> decks{"deck"};  // level boxes or sheets
    Play play = Play::watch;
};

// The body comes within 2 m above a deck.
std::vector<DrawingScenario> over_deck_scenarios();
// The body stays on or over fixed ground, while something passes by or beneath it.
std::vector<DrawingScenario> over_ground_scenarios();
// The body goes straight from one deck to another that moves the other way, and to the quay.
DrawingScenario abutting_decks_scenario();

// In metres, with a sample for each frame. The truth is the server's, at the tick at which the body is shown.
struct DrawingResult {
    // While the body's centre is over a deck and its bottom is within 2 m of it: from its drawn position in the frame
    // of the drawn deck, to its true position in the frame of the true deck.
    std::vector<double> deck_errors;
    // Those of them for which all of it has been over that deck for half a second.
    std::vector<double> settled_deck_errors;
    // How deep it is drawn in the deck in those frames, beyond what it truly is.
    std::vector<double> sinking;
    // From its drawn position to its true position, in the world.
    std::vector<double> world_errors;
    // How much the step of the error differs from its step in the frame before, in the world or against a deck,
    // whichever is less. A pop shows here in full, and a body that goes with a deck which reverses does not.
    std::vector<double> jolts;
    int approaches = 0;  // how often it came within 2 m above a deck
};

DrawingResult drawing_trial(const DrawingScenario& scenario, double seconds, std::uint64_t seed,
                            ClientTrace* trace = nullptr);

}  // namespace helipad::testing
