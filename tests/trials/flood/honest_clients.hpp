#pragma once

#include <cstdint>
#include <deque>
#include <stop_token>
#include <vector>

#include "client_sample/library/client.hpp"

// The well-behaved clients, which the flood must not harm.
namespace helipad::testing {

// Players on UDP who walk in circles.
class HonestPlayers {
public:
    // Returns when all are playing. Throws if they are not.
    HonestPlayers(std::uint16_t port, int count);

    void play_for(Duration duration);

    // Since they were all in.
    struct SnapshotStats {
        std::uint64_t snapshots = 0;
        double due_by_ticks = 0;
        double due_by_clock = 0;
        double worst_share = 1;  // of one player's, by ticks
        int disconnected = 0;
    };
    [[nodiscard]] SnapshotStats stats() const;

private:
    std::deque<client::Client> clients_;
    std::vector<client::ClientStats> at_start_;
    Time start_;
};

struct Attempts {
    int made = 0;
    int succeeded = 0;
    double slowest_seconds = 0;
};

struct ProbeResults {
    Attempts udp_joins;
    Attempts websocket_joins;
    Attempts health_checks;
};
// Joins and leaves by each transport, and asks for /healthz, a few times a second.
ProbeResults probe_repeatedly(std::uint16_t port, const std::stop_token& stop);

}  // namespace helipad::testing
