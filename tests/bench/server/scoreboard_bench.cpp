// What state and messages that change all the time cost the real server.
#include <fmt/format.h>

#include "tests/bench/server/measure.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

constexpr int players = 60;

// About 12 kB as JSON. Twenty times a second, one row gets a new score and takes its new place in the ranking.
std::string scoreboard(std::string_view new_score) {
    return R"(const rows = Array.from({ length: 200 }, (_, index) => (
          { name: `player number ${index}`, score: 5000 - 20 * index, team: index % 2 ? "red" : "blue", level: 1 }));
        helipad.every(0.05, () => {
          const row = rows[Math.floor(Math.random() * rows.length)];
          row.score = )" +
           std::string(new_score) + R"(;
          helipad.publicState.scores = rows.sort((a, b) => b.score - a.score);
        });)";
}

void report(std::string_view name, std::string_view script) {
    const TempFolder files;
    const std::string world = fmt::format("script = '{}'\n{}", files.write("game.js", script), ground_toml());
    const ServerCost cost = measure({world, players});
    fmt::print("  {:<16}{:>8.1f}{:>8.1f}{:>11.2f}{:>8.1f}{:>12.0f}{:>11.1f}\n", name, cost.cpu, cost.kilobits,
               cost.ticks_on_time, cost.shed, cost.bots_cpu, cost.packets_per_second);
}

}  // namespace
}  // namespace helipad::testing

int main() {
    using namespace helipad::testing;
    try {
        fmt::print("{} players in one room, on one core\n", players);
        fmt::print("  {:<16}{:>8}{:>8}{:>11}{:>8}{:>12}{:>11}\n", "", "CPU %", "kbit/s", "on time %", "shed %",
                   "bots CPU %", "packets/s");
        report("no scoreboard", "// nothing");
        report("small gains", scoreboard("row.score + 30"));
        report("to any rank", scoreboard("Math.floor(Math.random() * 5000)"));
        report("shared states",
               "helipad.every(0.25, () => helipad.players().forEach((player) => "
               "(player.shared.health = Math.floor(100 * Math.random()))));");
        report("messages",
               "helipad.every(0.05, () => { const news = { tick: helipad.tick, ids: [1, 2, 3, 4, 5, 6, 7, 8] };"
               "  for (const player of helipad.players()) player.send('news', news); });");
    } catch (const std::exception& error) {
        fmt::print(stderr, "scoreboard_bench: {}\n", error.what());
        return 1;
    }
}
