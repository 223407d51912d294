// What controllers cost the server, and how hops and shots fare on a bad network. network_bench has their corrections.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <deque>

#include <fmt/format.h>

#include "tests/support/controller_trials.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

constexpr std::uint64_t seeds = 5;

// A world whose players run in circles, and press each of its buttons about once a second.
class TimedCrowd {
public:
    static constexpr int players = 128;

    explicit TimedCrowd(const std::string& character)
        : world_(world_from("max_players = 128\n" + character + ground_toml())) {
        for (int index = 0; index < players; ++index)
            ids_.push_back(world_.add_character(fmt::format("player-{}", index)).value());
    }

    void step() {
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t index = 0; index < ids_.size(); ++index) {
            const auto phase = static_cast<std::uint64_t>(world_.tick()) + 7 * index;
            if (phase % 6 == 0) world_.steer(ids_[index], {{0, 1}, static_cast<double>(phase) / 90});
            if (phase % 20 == 0)
                world_.hold_buttons(
                    ids_[index],
                    (sim::ButtonBits{1} << phase / 20 % 3) % (sim::ButtonBits{1} << world_.def().buttons.size()), {});
        }
        world_.step();
        milliseconds.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    [[nodiscard]] std::uint64_t failures() const { return world_.controller_failures(); }

    std::vector<double> milliseconds;

private:
    sim::World world_;
    std::vector<sim::EntityId> ids_;
};

void report_cost() {
    constexpr std::array names{"built in", "platformer", "shooter"};
    std::deque<TimedCrowd> crowds;
    for (const char* name : names) crowds.emplace_back(crowds.empty() ? "" : shipped_character_toml(name));
    // In turns of a second, so that a change in the machine's speed affects them all.
    for (int turn = 0; turn < 60; ++turn) {
        for (TimedCrowd& crowd : crowds)
            for (int tick = 0; tick < 60; ++tick) crowd.step();
    }
    fmt::print("A tick of the simulation with {} players, in milliseconds\n  {:<12}{:>8}{:>8}{:>10}\n",
               TimedCrowd::players, "", "median", "99%", "failures");
    for (std::size_t index = 0; index < names.size(); ++index) {
        const TimedCrowd& crowd = crowds[index];
        fmt::print("  {:<12}{:>8.3f}{:>8.3f}{:>10}\n", names.at(index), percentile(crowd.milliseconds, 0.5),
                   percentile(crowd.milliseconds, 0.99), crowd.failures());
    }
}

void report_hops() {
    fmt::print("Of 100 short hops, the server's top is within 1 cm of the drawn one in:");
    for (std::uint64_t seed = 1; seed <= seeds; ++seed)
        fmt::print(" {}", std::ranges::count_if(short_hops(100, seed),
                                                [](Hop hop) { return std::abs(hop.drawn - hop.on_server) < 0.01; }));
    fmt::print("\n");
}

void report_shots() {
    fmt::print("Hits of 100 shots at a strafing player 15 m away\n");
    for (const ShootingRange& range : shooting_ranges()) {
        for (const double aside : {0.0, 0.5}) {
            fmt::print("  {:<18}{:.1f} m wide:", range.name, aside);
            for (std::uint64_t seed = 1; seed <= seeds; ++seed)
                fmt::print("{:>5}", count_hits(range, 100, aside, seed));
            fmt::print("\n");
        }
    }
}

}  // namespace
}  // namespace helipad::testing

int main() {
    using namespace helipad::testing;
    report_cost();
    const FlightComparison flight = compare_helicopters();
    fmt::print("Over 12 s and {:.0f} m, the helicopter controller stays within {:.2f} mm of the built-in one\n",
               flight.travelled, 1000 * flight.largest_gap);
    fmt::print("At 150 ms round trip, 20 ms jitter and 5% loss, for each of {} seeds\n", seeds);
    report_hops();
    report_shots();
}
