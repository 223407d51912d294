// What scripts cost: helicopters in flight with a pilot each, built in and scripted, in the simulation alone.
#include <algorithm>
#include <chrono>
#include <cmath>

#include <fmt/format.h>

#include "server/script/script_system.hpp"
#include "tests/support/prediction_trial.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

constexpr int helicopters = 100;
constexpr int ticks = 1800;

std::string fleet_toml(bool scripted) {
    constexpr std::string_view constants =
        "power = 6, torque_power = 60, drag = 40, angular_drag = 16000, power_filter_factor = 4";
    const std::string keys = scripted ? fmt::format(
                                            "rideable = true\nforward_camera = 'camera'\ndata = {{ mass = 800, {} }}\n"
                                            "script = '{}/server/worlds/scripted-helicopter/helicopter.js'",
                                            constants, HELIPAD_SOURCE_DIR)
                                      : fmt::format("helicopter = {{ {} }}", constants);
    std::string toml = ground_toml();
    for (int index = 0; index < helicopters; ++index) {
        const int x = index % 10 * 40;
        const int z = index / 10 * 40;
        toml += entity_toml(fmt::format("craft-{}", index), scripted ? "crate" : "helicopter", "[2, 1.5, 5]",
                            fmt::format("[{}, 0.75, {}]", x, z), "mass = 800\n" + keys) +
                spawn_toml(fmt::format("[{}, 0, {}]", x + 2, z));
    }
    return toml;
}

double milliseconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// Each pilot sends a steer and a camera ten times a second.
void fly_fleet(bool scripted) {
    sim::World world(world_from(fleet_toml(scripted)));
    const auto loading = std::chrono::steady_clock::now();
    const script::ScriptSystem scripts(world,
                                       [](script::Severity, std::string_view line) { fmt::print("  {}\n", line); });
    const double loaded = milliseconds_since(loading);
    std::vector<sim::EntityId> pilots;
    for (int index = 0; index < helicopters; ++index) {
        world.ride(pilots.emplace_back(world.add_character(fmt::format("pilot-{}", index)).value()), {});
    }

    std::vector<double> costs;
    for (int tick = 0; tick < ticks; ++tick) {
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t index = static_cast<std::size_t>(tick) % 6; index < pilots.size(); index += 6) {
            world.steer(pilots[index], {{0, 0.5 + 0.5 * std::sin(tick / 50.0)}});
            world.look(pilots[index], yaw_rotation(tick / 100.0, -0.2));
        }
        world.step();
        costs.push_back(milliseconds_since(start));
    }
    const auto flying =
        std::ranges::count_if(pilots, [&](sim::EntityId id) { return world.find(id)->pose.position.y > 20; });
    fmt::print("  {:<10}{:>8.3f}{:>8.3f}{:>10.1f}{:>8}\n", scripted ? "scripted" : "built in", percentile(costs, 0.5),
               percentile(costs, 0.99), loaded, flying);
}

}  // namespace
}  // namespace helipad::testing

int main() {
    using namespace helipad::testing;
    fmt::print("{} piloted helicopters for {} ticks; milliseconds a tick, and to load the scripts\n", helicopters,
               ticks);
    fmt::print("  {:<10}{:>8}{:>8}{:>10}{:>8}\n", "", "median", "99%", "loading", "flying");
    fly_fleet(false);
    fly_fleet(true);
}
