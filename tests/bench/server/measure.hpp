#pragma once

#include <functional>
#include <string>

#include "core/base/time.hpp"
#include "tests/cli/programs.hpp"

namespace helipad::testing {

struct BenchLoad {
    std::string world;  // TOML
    int players = 0;
    int rooms = 1;
};

// Of the real server, over 15 s after 8 s of warming up.
struct ServerCost {
    int players = 0;
    double cpu = 0;  // % of a core
    double bots_cpu = 0;
    double peak_megabytes = 0;
    double kilobits = 0;  // a second to each client, with IP, UDP and DTLS headers
    double in_view = 0;
    double ticks_per_second = 0;    // in each room
    double packets_per_second = 0;  // from each bot: fewer than 30 means that the bots fell behind
    double ticks_on_time = 0;       // % that ended before the next was due
    double shed = 0;                // % of snapshots
};

// Each moves this thread, and the children that it then starts, to one core.
void use_server_core();
void use_client_core();
// `play` must keep the load's players playing for that long.
ServerCost measure(const Process& server, std::uint16_t port, const BenchLoad& load,
                   const std::function<void(Duration)>& play);
// The server gets one core and the bots another, on loopback.
ServerCost measure(const BenchLoad& load);
// The share of a core, in %, that bare system calls take to send 20 and receive 30 datagrams a second for each player.
double bare_socket_cpu(int players);

}  // namespace helipad::testing
