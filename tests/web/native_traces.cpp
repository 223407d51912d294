// Usage: native_traces SECONDS. Prints the native client's trials, for native.test.ts to repeat in WebAssembly.
#include <iostream>
#include <string>

#include "protocol/json.hpp"
#include "tests/support/drawing_trial.hpp"
#include "tests/support/prediction_trial.hpp"

int main(int argc, char** argv) {
    using namespace helipad::testing;
    const double seconds = argc > 1 ? std::stod(argv[1]) : 0;
    ClientTrace trace(std::cout);
    const auto announce = [](std::string_view kind, std::string_view name) {
        std::cout << "[\"trial\",\"" << kind << "\"," << helipad::protocol::quoted_json(name) << "]\n";
    };
    for (const bool flies : {false, true}) {
        announce("response", flies ? "in flight" : "on foot");
        response_frames(flies, 60, 1, &trace);
    }
    for (const bool lands : {false, true}) {
        for (const PredictionScenario& scenario : lands ? landing_scenarios() : prediction_scenarios()) {
            announce(lands ? "landing" : "movement", scenario.name);
            prediction_trial(scenario, seconds, 1, &trace);
        }
    }
    for (const DrawingScenario& scenario : over_deck_scenarios()) {
        announce("drawing", scenario.name);
        drawing_trial(scenario, seconds / 2, 1, &trace);
    }
}
