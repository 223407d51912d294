#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include "client_sample/terminal/bots/bot_swarm.hpp"
#include "client_sample/terminal/commands/commands.hpp"
#include "client_sample/terminal/commands/process.hpp"

namespace helipad::terminal {
namespace {

constexpr const char* json_report = R"({{"connected":{},"pilots":{},"pilot_height":{:.3f},"entities_in_view":{:.3f},)"
                                    R"("snapshots_per_second":{:.3f},"ticks_per_second":{:.3f}}})"
                                    "\n";
constexpr const char* plain_report =
    "connected           {}\n"
    "pilots              {}\n"
    "pilot height        {:.1f} m\n"
    "entities in view    {:.1f}\n"
    "snapshots a second  {:.1f}\n"
    "ticks a second      {:.1f}\n";

}  // namespace

void run_bots(const client::Dialer& dialer, const BotOptions& options) {
    raise_file_limit(options.count);
    BotSwarm swarm(dialer, options.count, random_name("bot"), options.base_join);
    const auto time_is_up = [&](Time now) {
        return swarm.started() && to_seconds(now - *swarm.started()) >= options.seconds;
    };
    for (Time now = Clock::now(); !interrupted() && !swarm.all_ended() && !time_is_up(now); now = Clock::now()) {
        swarm.update(now);
        std::this_thread::sleep_until(now + std::chrono::milliseconds(2));
    }
    const SwarmReport report = swarm.report();
    leave_all(swarm.clients());

    if (swarm.failure() && report.connected == 0) throw std::runtime_error(*swarm.failure());
    fmt::print(fmt::runtime(options.json ? json_report : plain_report), report.connected, report.pilots,
               report.pilot_height, report.entities_in_view, report.snapshots_per_second, report.ticks_per_second);
    if (report.connected < options.count && !interrupted()) {
        throw std::runtime_error(fmt::format("only {} of {} bots are connected: {}", report.connected, options.count,
                                             swarm.failure().value_or("the rest have lost touch with the server")));
    }
}

}  // namespace helipad::terminal
