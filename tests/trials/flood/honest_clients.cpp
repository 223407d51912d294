#include "tests/trials/flood/honest_clients.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <thread>

#include "client_sample/library/udp_transport.hpp"
#include "tests/support/process.hpp"
#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

using client::Client;
using client::Status;

template <typename Try>
void attempt(Attempts& attempts, const Try& succeeds) {
    const Time began = Clock::now();
    ++attempts.made;
    try {
        if (succeeds()) ++attempts.succeeded;
    } catch (const std::runtime_error&) {
        return;  // the socket was closed on it
    }
    attempts.slowest_seconds = std::max(attempts.slowest_seconds, to_seconds(Clock::now() - began));
}

bool join_by_udp(const client::Dialer& dial) {
    Client newcomer(dial, {}, Clock::now());
    const auto update_until_not = [&](Status status) {
        eventually([&] {
            newcomer.update(Clock::now());
            return newcomer.status() != status;
        });
    };
    update_until_not(Status::joining);
    if (newcomer.status() != Status::playing) return false;
    newcomer.leave();
    update_until_not(Status::playing);
    return true;
}

bool join_by_websocket(std::uint16_t port) {
    const WebSocket newcomer(port);
    newcomer.join("");
    newcomer.close(1000);
    return newcomer.wait_for_close().code == 1000;
}

}  // namespace

HonestPlayers::HonestPlayers(std::uint16_t port, int count) {
    const client::Dialer dial = client::udp_dialer({.server = {"127.0.0.1", port}});
    while (std::ssize(clients_) < count)
        clients_.emplace_back(dial, client::ClientOptions{.send_rate = 30}, Clock::now());
    const bool all_in = eventually([&] {
        play_for(std::chrono::milliseconds(50));
        return std::ranges::all_of(clients_, [](const Client& client) { return client.stats().snapshots >= 5; });
    });
    if (!all_in) throw std::runtime_error("the honest players could not join, even before the flood");
    for (const Client& client : clients_) at_start_.push_back(client.stats());
    start_ = Clock::now();
}

void HonestPlayers::play_for(Duration duration) {
    for (const Time end = Clock::now() + duration; Clock::now() < end;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(15));
        double yaw = to_seconds(Clock::now() - start_);
        for (Client& client : clients_) {
            client.steer({0, 1}, std::remainder(yaw++, 6.28));
            client.update(Clock::now());
            client.take_messages();
        }
    }
}

HonestPlayers::SnapshotStats HonestPlayers::stats() const {
    SnapshotStats result;
    for (std::size_t index = 0; index < clients_.size(); ++index) {
        const Client& client = clients_[index];
        const client::ClientStats stats = client.stats();
        const double rate = client.welcome().snapshot_rate();
        const std::uint64_t snapshots = stats.snapshots - at_start_[index].snapshots;
        const double due = static_cast<double>(stats.snapshot_tick - at_start_[index].snapshot_tick) * rate /
                           client.welcome().tick_rate();
        result.snapshots += snapshots;
        result.due_by_ticks += due;
        result.due_by_clock += to_seconds(Clock::now() - start_) * rate;
        result.worst_share = std::min(result.worst_share, due > 0 ? static_cast<double>(snapshots) / due : 0);
        result.disconnected += client.status() != Status::playing || stats.resumes > 0 ? 1 : 0;
    }
    return result;
}

ProbeResults probe_repeatedly(std::uint16_t port, const std::stop_token& stop) {
    const client::Dialer dial = client::udp_dialer({.server = {"127.0.0.1", port}});
    ProbeResults probes;
    while (!stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(250));
        attempt(probes.udp_joins, [&] { return join_by_udp(dial); });
        attempt(probes.websocket_joins, [&] { return join_by_websocket(port); });
        attempt(probes.health_checks, [&] { return http(port, "GET /healthz").starts_with("HTTP/1.1 200 "); });
    }
    return probes;
}

}  // namespace helipad::testing
