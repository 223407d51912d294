#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/virtual_network.hpp"

// A predicting player on a bad network, judged against the server's true state. Tests and benchmarks share it.
namespace helipad::testing {

// A round trip of 150 ms, with 20 ms of jitter and 5% loss each way.
client::LinkConditions bad_network(std::uint64_t seed = 1);
client::ClientOptions with_prediction();

// The value that `share` of the samples do not exceed.
double percentile(std::vector<double> samples, double share);

struct PredictionScenario {
    enum class Activity : std::uint8_t { walk, climb, jump_on_and_off, side_scroll, fly, land, drive };

    std::string name;
    std::string world;
    Activity activity = Activity::walk;
    std::string script;  // the world's own, if it has one

    [[nodiscard]] bool rides() const { return activity >= Activity::fly; }
    [[nodiscard]] sim::WorldDef world_def() const;
};
std::vector<PredictionScenario> prediction_scenarios();
// The pilot takes off, climbs a few metres, comes down at 0.5 to 3 m/s and stands for a second, over and over.
std::vector<PredictionScenario> landing_scenarios();
// A vehicle with a crate on a rope.
std::vector<PredictionScenario> load_scenarios();
// Each shipped controller, in several places.
std::vector<PredictionScenario> controller_scenarios();

// All in metres.
struct TrialResult {
    std::vector<double> corrections;  // how far each of the server's reports moved the prediction
    std::vector<double> errors;       // from where the body was drawn to where the server had it at that tick
    double travelled = 0;
    int refusals = 0;
    int landings = 0;

    // What the body truly did.
    Bounds range;          // around its positions
    double top_speed = 0;  // level, in metres a second, on its own feet
    double highest_jump = 0;
    int jumps_onto_deck = 0;
    int jumps_off_deck = 0;
    int ticks_climbing = 0;
};

// The player changes its steer about three times a second, turns its camera all the time, and jumps. In a
// world with controllers it also presses their buttons.
TrialResult prediction_trial(const PredictionScenario& scenario, double seconds, std::uint64_t seed,
                             ClientTrace* trace = nullptr);

// On foot, in flight, and with each shipped controller.
std::vector<PredictionScenario> response_scenarios();
// After how many frames the screen first differs from that of the same run without the key press.
int response_frames(const PredictionScenario& scenario, double frame_rate, std::uint64_t seed,
                    ClientTrace* trace = nullptr);

struct OutageResult {
    double seconds_to_converge = 0;
    int events_sent = 0;
    int events_received = 0;
};

// The player is disconnected for 3 s, while another boards and leaves a helicopter.
OutageResult outage_trial(bool address_changes, std::uint64_t seed);

}  // namespace helipad::testing
