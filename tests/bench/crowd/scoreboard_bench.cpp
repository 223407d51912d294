// What a large public state that changes all the time costs the real server.
#include <fmt/format.h>

#include "tests/bench/crowd/measure.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

constexpr int players = 60;

// About 12 kB as JSON. Twenty times a second, one row gains points and takes its new place in the ranking.
constexpr std::string_view scoreboard = R"(
    const rows = Array.from({ length: 200 }, (_, index) => (
      { name: `player number ${index}`, score: 5000 - 20 * index, team: index % 2 ? "red" : "blue", level: 1 }));
    helipad.every(0.05, () => {
      rows[Math.floor(Math.random() * rows.length)].score += 30;
      helipad.publicState.scores = rows.sort((a, b) => b.score - a.score);
    });)";

void report(std::string_view name, std::string_view script) {
    const TempFolder files;
    const std::string world = fmt::format("script = '{}'\n{}", files.write("game.js", script), ground_toml());
    const ServerCost cost = measure({world, players});
    fmt::print("  {:<16}{:>8.1f}{:>8.1f}{:>11.2f}{:>8.1f}\n", name, cost.cpu, cost.kilobits, cost.ticks_in_time,
               cost.shed);
}

}  // namespace
}  // namespace helipad::testing

int main() {
    using namespace helipad::testing;
    try {
        fmt::print("{} players in one room, on one core\n", players);
        fmt::print("  {:<16}{:>8}{:>8}{:>11}{:>8}\n", "", "CPU %", "kbit/s", "in time %", "shed %");
        report("no scoreboard", "// nothing");
        report("scoreboard", scoreboard);
    } catch (const std::exception& error) {
        fmt::print(stderr, "scoreboard_bench: {}\n", error.what());
        return 1;
    }
}
