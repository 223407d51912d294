// What the real server costs under real bots, with encryption, limits and metrics on.
#include <array>
#include <cmath>
#include <fstream>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "tests/bench/server/measure.hpp"
#include "tests/bench/server/plot.hpp"
#include "tests/support/crowd_world.hpp"
#include "tests/support/prediction_trial.hpp"

namespace helipad::testing {
namespace {

// Each figure is the median of three runs.
ServerCost measure_median(const BenchLoad& load) {
    const std::array runs{measure(load), measure(load), measure(load)};
    ServerCost median{.players = load.players};
    for (double ServerCost::* figure :
         {&ServerCost::cpu, &ServerCost::bots_cpu, &ServerCost::peak_megabytes, &ServerCost::kilobits,
          &ServerCost::in_view, &ServerCost::ticks_per_second, &ServerCost::packets_per_second,
          &ServerCost::ticks_on_time, &ServerCost::shed}) {
        median.*figure = percentile({runs[0].*figure, runs[1].*figure, runs[2].*figure}, 0.5);
    }
    return median;
}

ServerCost report(std::string_view name, const BenchLoad& load) {
    const ServerCost cost = measure_median(load);
    fmt::print("  {:<16}{:>8}{:>8.1f}{:>8.1f}{:>8.1f}{:>8.0f}{:>9.1f}{:>10.2f}{:>8.1f}{:>11.0f}{:>11.1f}\n", name,
               cost.players, cost.cpu, cost.peak_megabytes, cost.kilobits, cost.in_view, cost.ticks_per_second,
               cost.ticks_on_time, cost.shed, cost.bots_cpu, cost.packets_per_second);
    std::fflush(stdout);
    return cost;
}

void report_mixes() {
    report("one spot", {crowd_toml(1, 1, {.spawn_area = 30}), 128});
    report("32 rooms", {crowd_toml(1.0 / 32, 1), 128, 32});
    report("mostly crates", {crowd_toml(1, 1, {.crates = 2000, .trails = 6}), 128});
}

void run(std::span<char*> arguments) {
    std::vector<double> scales;
    for (const char* argument : arguments) scales.push_back(std::stod(argument));
    if (arguments.empty()) scales = {0, 1, 2, 4, 6, 7, 8};

    fmt::print("The real server on one core. Bare socket calls for 128 players take {:.2f}% of one here.\n",
               bare_socket_cpu(128));
    fmt::print("  {:<16}{:>8}{:>8}{:>8}{:>8}{:>8}{:>9}{:>10}{:>8}{:>11}{:>11}\n", "", "players", "CPU %", "MB",
               "kbit/s", "in view", "ticks/s", "on time %", "shed %", "bots CPU %", "packets/s");
    std::vector<ServerCost> costs;
    costs.reserve(scales.size());
    for (const double scale : scales) {
        costs.push_back(
            report("crowd", {crowd_toml(scale > 0 ? scale : 1, 1), static_cast<int>(std::lround(128 * scale))}));
    }
    if (!arguments.empty()) return;
    report_mixes();
    std::ofstream(HELIPAD_PLOT) << plot_svg(costs);
    fmt::print("  The plot is in {}\n", HELIPAD_PLOT);
}

}  // namespace
}  // namespace helipad::testing

// Arguments are scales to run in place of the whole: 1 is 128 players.
int main(int argc, char** argv) {
    try {
        helipad::testing::run(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
    } catch (const std::exception& error) {
        fmt::print(stderr, "crowd_bench: {}\n", error.what());
        return 1;
    }
}
