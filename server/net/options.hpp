#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "protocol/time.hpp"

namespace helipad::net {

// docs/server.md explains these.
struct Limits {
    // In the room: enough for every player to resume at once, and for others to hear that it is full.
    std::size_t connections = 0;
    // For each of: DTLS sessions and TCP connections before their first message, and WebSockets that are closing.
    std::size_t waiting = 0;
    Duration patience = std::chrono::seconds(10);

    static Limits for_players(int max_players) {
        const auto players = static_cast<std::size_t>(max_players);
        return {.connections = 2 * players + 256, .waiting = players + 256};
    }
};

struct Response {
    unsigned status = 200;
    std::string body;
    std::string content_type = "text/plain; charset=utf-8";
};

// What GET and HEAD answer, by path.
using Routes = std::map<std::string, std::function<Response()>, std::less<>>;

struct ServerOptions {
    std::string bind = "127.0.0.1";
    std::uint16_t port = 0;  // 0 for any that is free
    Limits limits;
    bool stop_on_signals = false;  // SIGTERM and SIGINT
    // Called before each tick, when the room may be changed.
    std::function<void(Time now)> before_tick = [](Time /*now*/) {};
    std::function<void(std::string_view line)> warn = [](std::string_view /*line*/) {};
};

}  // namespace helipad::net
