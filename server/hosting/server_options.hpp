#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/time.hpp"
#include "server/hosting/room_host.hpp"
#include "server/net/connection_limits.hpp"
#include "server/net/http/http.hpp"
#include "server/room/session/identity.hpp"

namespace helipad::hosting {

struct ServerOptions {
    using WorldInfo = room::WorldInfo;

    std::string bind = "127.0.0.1";
    std::uint16_t port = 0;  // 0 for any that is free
    // A second listener, in plain HTTP, for the operator's handlers.
    std::optional<std::uint16_t> ops_port;
    std::string ops_bind = "127.0.0.1";
    // TCP on `port` speaks TLS. Plain HTTP there still gets /healthz and /readyz, and nothing else.
    bool tls = false;
    net::ConnectionLimits limits;
    // The origins, besides the server's own, whose pages may open a WebSocket: from normalize_origin, or any_origin.
    std::vector<std::string> allowed_origins;

    std::size_t threads = 0;                          // for rooms; 0 for what affinity and CPU quota allow
    std::size_t max_rooms = 1;                        // no room opens while there are this many, apart from `rooms`
    Duration room_expiry = std::chrono::seconds(60);  // of an empty room that is not permanent
    std::optional<std::size_t> rooms_per_player;      // see room::LobbyOptions
    std::vector<WorldInfo> worlds;                    // on offer; the first is the default
    std::vector<RoomSpec> rooms;                      // open before run() serves; if one throws, run() rethrows it

    // On the room's thread. `options` must be passed on to the Room, with whatever is added. May throw.
    std::function<std::unique_ptr<RoomHost>(const RoomSpec&, room::RoomOptions options)> open_room;

    // These five are called on the network thread.
    // For every valid join, a resume too, before a room is chosen. A goodbye refuses it.
    std::function<std::variant<room::Identity, v1::Goodbye>(const v1::Join&)> check_access;
    // SIGTERM, SIGINT and SIGHUP. Without it no signal is caught.
    std::function<void(int signal)> on_signal;
    // The first rooms are open, and joins are taken.
    std::function<void()> on_ready;
    // It has begun to stop, for whatever reason.
    std::function<void()> on_stop;
    // A few times a second.
    std::function<void(Time now)> maintain;

    // From any thread.
    std::function<void(std::string_view line)> info = [](std::string_view /*line*/) {};
    std::function<void(std::string_view line)> warn = [](std::string_view /*line*/) {};
};

}  // namespace helipad::hosting
