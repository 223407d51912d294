// Usage: native_traces SECONDS. Prints the native client's trials, for native.test.ts to repeat in WebAssembly.
#include <iostream>
#include <string>

#include "protocol/json.hpp"
#include "tests/support/controller_trials.hpp"
#include "tests/support/drawing_trial.hpp"

int main(int argc, char** argv) {
    using namespace helipad::testing;
    const double seconds = argc > 1 ? std::stod(argv[1]) : 0;
    ClientTrace trace(std::cout);
    const auto announce = [](std::string_view kind, std::string_view name) {
        std::cout << R"(["trial",")" << kind << "\"," << helipad::protocol::quoted_json(name) << "]\n";
    };
    for (const PredictionScenario& scenario : response_scenarios()) {
        announce("response", scenario.name);
        response_frames(scenario, 60, 1, &trace);
    }
    for (const auto& [kind, scenarios] :
         {std::pair{"movement", prediction_scenarios()}, std::pair{"landing", landing_scenarios()},
          std::pair{"controller", controller_scenarios()}}) {
        for (const PredictionScenario& scenario : scenarios) {
            announce(kind, scenario.name);
            prediction_trial(scenario, seconds, 1, &trace);
        }
    }
    announce("hops", "short ones");
    short_hops(100, 1, &trace);
    for (const ShootingRange& range : shooting_ranges()) {
        announce("shots", range.name);
        count_hits(range, 100, 0, 1, &trace);
    }
    for (const DrawingScenario& scenario : over_deck_scenarios()) {
        announce("drawing", scenario.name);
        drawing_trial(scenario, seconds / 2, 1, &trace);
    }
}
