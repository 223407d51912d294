// The real time that a room's tick takes in the crowd world, without sockets or encryption.
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "client_sample/terminal/swarm.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/play_trial.hpp"

namespace helipad::testing {
namespace {

// In milliseconds.
class TickTimer {
public:
    explicit TickTimer(VirtualNetwork& network) {
        network.before_tick = [this] { began_ = Clock::now(); };
        network.after_tick = [this] { times.push_back(1000 * to_seconds(Clock::now() - began_)); };
    }

    [[nodiscard]] double mean() const {
        return std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
    }

    std::vector<double> times;

private:
    Time began_;
};

void steady_crowd(double scale) {
    const auto players = static_cast<std::size_t>(128 * scale);
    VirtualNetwork network(world_from(crowd_toml(scale, 1)));
    Route route;
    terminal::Swarm swarm(network.dialer(route), players, "bot");
    const auto play = [&] {
        swarm.update(network.now());
        return false;
    };
    network.run_until(play, 4);
    const TickTimer timer(network);
    network.run_until(play, 5);
    fmt::print("  {:>4} players: {:.2f} ms a tick, {:.1f} us a player; 99% within {:.1f} ms\n", players, timer.mean(),
               1000 * timer.mean() / static_cast<double>(players), percentile(timer.times, 0.99));
}

void mass_join() {
    VirtualNetwork network(world_from(crowd_toml(1, 1)));
    network.run(2);
    for (int index = 0; index < 100; ++index) network.add(fmt::format("guest-{}", index));
    const TickTimer timer(network);
    network.run(3);
    fmt::print("  100 joins on one tick: the slowest tick of the next 3 s took {:.1f} ms\n",
               percentile(timer.times, 1));
}

}  // namespace
}  // namespace helipad::testing

int main() {
    fmt::print("The room's tick in the crowd world\n");
    for (const double scale : {0.5, 1.0, 2.0, 4.0}) helipad::testing::steady_crowd(scale);
    helipad::testing::mass_join();
}
