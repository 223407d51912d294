// How many matches of Harbour Rescue the real server carries on one core, with eight bots in each.
#include <algorithm>
#include <deque>
#include <memory>
#include <span>
#include <thread>
#include <vector>

#include <fmt/format.h>

#include "client_sample/library/udp_transport.hpp"
#include "tests/bench/server/measure.hpp"
#include "tests/worlds/rescue_bot.hpp"

namespace helipad::testing {
namespace {

constexpr std::size_t players_in_match = 8;
constexpr double frame_seconds = 1.0 / 30;

// The bots of one room. They do not predict, which would only cost their own core, but they ask for what that needs.
class Match {
public:
    explicit Match(const client::Dialer& dialer) : dialer_(dialer) {}

    void run_frame(Time now) {
        // One after another, as the teams are dealt in the order of the joins.
        if (bots_.size() < players_in_match && (bots_.empty() || is_playing(bots_.back()))) join(now);
        for (Bot& bot : bots_) {
            bot.client.update(now);
            bot.client.take_messages();
            if (bot.client.status() == client::Status::ended) throw std::runtime_error(bot.client.ending().reason);
            if (bots_.size() == players_in_match && is_playing(bots_.back())) bot.mind.play(frame_seconds);
        }
    }

    [[nodiscard]] bool has_started() const {
        return !bots_.empty() && bots_.front().client.public_state().fields().contains("time");
    }

private:
    struct Bot {
        Bot(const client::Dialer& dialer, client::ClientOptions options, RescueBot::Role role, Time now)
            : client(dialer, std::move(options), now), mind(client, role) {}

        client::Client client;
        RescueBot mind;
    };

    static bool is_playing(const Bot& bot) { return bot.client.status() == client::Status::playing; }

    void join(Time now) {
        client::ClientOptions options{.send_rate = 1 / frame_seconds};
        options.join.set_predict(true);
        bots_.empty() ? options.join.set_create("") : options.join.set_room(bots_.front().client.welcome().room());
        bots_.emplace_back(dialer_, std::move(options), static_cast<RescueBot::Role>(bots_.size() / 2), now);
    }

    const client::Dialer& dialer_;
    std::deque<Bot> bots_;
};

// Their frames are spread evenly over time, as those of separate machines would be.
void play(std::deque<Match>& matches, Duration time) {
    const Duration turn = from_seconds(frame_seconds) / matches.size();
    for (const Time end = Clock::now() + time; Clock::now() < end;) {
        Time due = Clock::now();
        for (Match& match : matches) {
            match.run_frame(Clock::now());
            std::this_thread::sleep_until(due += turn);
        }
    }
}

ServerCost measure_matches(int rooms) {
    const std::string limit = std::to_string(rooms + 1);
    use_server_core();
    Process server = start_server(
        {"serve", "--port", "0", "--world", HELIPAD_RESCUE_WORLD, "--max-rooms", limit, "--rooms-per-player", limit});
    const std::uint16_t port = ServerProcess::wait_for_port(server);
    use_client_core();
    const client::Dialer dialer = client::udp_dialer({.server = {.port = port}});
    std::deque<Match> matches;
    while (std::ssize(matches) < rooms) matches.emplace_back(dialer);
    for (const Time end = Clock::now() + wait_limit; !std::ranges::all_of(matches, &Match::has_started);) {
        if (Clock::now() > end) throw std::runtime_error(fmt::format("not all of {} matches have started", rooms));
        play(matches, std::chrono::seconds(1));
    }
    const BenchLoad load{.players = rooms * static_cast<int>(players_in_match), .rooms = rooms};
    const ServerCost cost = measure(server, port, load, [&](Duration time) { play(matches, time); });
    if (!std::ranges::all_of(matches, &Match::has_started)) throw std::runtime_error("a match has ended too soon");
    return cost;
}

void run(std::span<char*> arguments) {
    std::vector<int> counts;
    for (const char* argument : arguments) counts.push_back(std::max(1, std::stoi(argument)));
    if (arguments.empty()) counts = {1, 10, 22, 26, 30, 34};

    fmt::print("Matches of Harbour Rescue on one core. Bare socket calls for 128 players take {:.2f}% of one here.\n",
               bare_socket_cpu(128));
    fmt::print("  {:>6}{:>8}{:>8}{:>8}{:>11}{:>11}{:>8}{:>12}{:>11}\n", "rooms", "CPU %", "MB", "kbit/s", "ticks/s",
               "on time %", "shed %", "bots CPU %", "packets/s");
    for (const int rooms : counts) {
        const ServerCost cost = measure_matches(rooms);
        fmt::print("  {:>6}{:>8.1f}{:>8.1f}{:>8.1f}{:>11.2f}{:>11.2f}{:>8.1f}{:>12.0f}{:>11.1f}\n", rooms, cost.cpu,
                   cost.peak_megabytes, cost.kilobits, cost.ticks_per_second, cost.ticks_on_time, cost.shed,
                   cost.bots_cpu, cost.packets_per_second);
        std::fflush(stdout);
    }
}

}  // namespace
}  // namespace helipad::testing

// Arguments are the numbers of rooms to try.
int main(int argc, char** argv) {
    try {
        helipad::testing::run(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
    } catch (const std::exception& error) {
        fmt::print(stderr, "match_bench: {}\n", error.what());
        return 1;
    }
}
