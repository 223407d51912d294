#pragma once

#include <string>
#include <thread>
#include <utility>

#include "server/net/server.hpp"

namespace helipad::testing {

// A real room and server on a free port of loopback, on a thread of their own.
class RunningServer {
public:
    explicit RunningServer(net::ServerOptions options = {.limits = net::Limits::for_players(8)},
                           sim::WorldDef world = weightless())
        : room_(std::move(world), {.make_token = protocol::random_token, .log = [](std::string_view /*line*/) {}}),
          server_(room_, certificate_, std::move(options)),
          thread_([this] { server_.run(server_.probes()); }) {}
    RunningServer(const RunningServer&) = delete;
    RunningServer& operator=(const RunningServer&) = delete;
    ~RunningServer() { stop(); }

    static sim::WorldDef weightless() { return {.name = "void", .gravity = 0}; }

    [[nodiscard]] std::uint16_t port() const { return server_.port(); }
    [[nodiscard]] std::string fingerprint() const { return certificate_.fingerprint(); }

    // Only a server that has stopped may be looked into from this thread.
    const net::Server& stop() {
        server_.stop();
        if (thread_.joinable()) thread_.join();
        return server_;
    }

private:
    protocol::Certificate certificate_ = protocol::Certificate::self_signed();
    room::Room room_;
    net::Server server_;
    std::thread thread_;
};

}  // namespace helipad::testing
