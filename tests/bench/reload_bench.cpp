// What many small scripts cost in memory, and how long they hold up a room when it reloads.
#include <chrono>

#include <fmt/format.h>
#include <malloc.h>

#include "server/room/game/game.hpp"
#include "server/storage/saves/reload.hpp"
#include "tests/support/prediction_trial.hpp"
#include "tests/support/process.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

constexpr std::string_view counter = "$.onInteract(() => { $.state.count = ($.state.count ?? 0) + 1; });";
constexpr std::string_view mover =
    "$.onStart(() => { $.state.home = $.getPosition(); });"
    "$.onUpdate(() => $.setPosition(new Vector3(0, Math.sin(helipad.time), 0).add($.state.home)));";

double allocated_kilobytes() {
    const struct mallinfo heap = mallinfo();
    return (static_cast<double>(heap.uordblks) + heap.hblkhd) / 1000;
}

// Without a source, the entities have no script.
sim::WorldDef posts(int count, std::string_view source, std::string_view edit = "") {
    const TempFolder folder;
    const std::string script =
        source.empty() ? "" : fmt::format("script = '{}'", folder.write("post.js", fmt::format("{}{}", source, edit)));
    std::string toml = ground_toml();
    for (int index = 0; index < count; ++index) {
        toml += entity_toml(fmt::format("post-{}", index), "platform", "[1, 1, 1]",
                            fmt::format("[{}, 2, {}]", index % 64 * 3, index / 64 * 3), script);
    }
    return world_from(toml);
}

void measure(std::string_view name, int count, std::string_view source) {
    const sim::WorldDef def = posts(count, source);
    const double empty = allocated_kilobytes();
    room::Game game(def, {.script_log = [](script::Severity, std::string_view line) { fmt::print("{}\n", line); }});
    for (int tick = 0; tick < 3; ++tick) game.step();
    const double kilobytes = (allocated_kilobytes() - empty) / count;

    const sim::WorldDef edited = posts(count, source, "// edited");
    const Time start = Clock::now();
    game.reload(edited, storage::checkpoint_for_reload(game, def, edited).checkpoint);
    fmt::print("  {:<12}{:>10}{:>10.0f}{:>12.2f}\n", name, count, kilobytes, to_seconds(Clock::now() - start));
}

}  // namespace
}  // namespace helipad::testing

int main() {
    using namespace helipad::testing;
    fmt::print("Entities with one script, and a reload after an edit to it\n  {:<12}{:>10}{:>10}{:>12}\n", "script",
               "entities", "kB each", "reload, s");
    measure("none", 4000, "");
    for (const int count : {400, 4000}) {
        measure("counter", count, counter);
        measure("mover", count, mover);
    }
}
