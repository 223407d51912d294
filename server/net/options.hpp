#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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

// The headers that a route may need; empty if they were not sent.
struct Request {
    std::string_view accept_encoding;
    std::string_view if_none_match;
};

struct Response {
    unsigned status = 200;
    std::string body;
    std::string content_type = "text/plain; charset=utf-8";
    std::string cache_control = "no-store";
    std::vector<std::pair<std::string, std::string>> headers;
    // Follows `body` without being copied, so it must outlive the server.
    std::string_view lasting_body;
};

// What GET and HEAD answer, by path.
using Routes = std::map<std::string, std::function<Response(const Request&)>, std::less<>>;

struct ServerOptions {
    std::string bind = "127.0.0.1";
    std::uint16_t port = 0;  // 0 for any that is free
    Limits limits;
    // Those of pages, besides the server's own, that may open a WebSocket: from normal_origin, or any_origin.
    std::vector<std::string> allowed_origins;
    bool stop_on_signals = false;  // SIGTERM and SIGINT
    // Called before each tick, when the room may be changed.
    std::function<void(Time now)> before_tick = [](Time /*now*/) {};
    std::function<void(std::string_view line)> warn = [](std::string_view /*line*/) {};
};

}  // namespace helipad::net
