#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/dtls/certificate.hpp"
#include "server/hosting/server_options.hpp"
#include "server/net/network_counters.hpp"

namespace helipad::hosting {

// Gives rooms their sockets, threads and clock. The thread that calls run() is the network thread; any thread may make
// the other calls. Each `done` and `task` is called exactly once: on one of the server's threads, or at once if the
// server has stopped.
class Server {
public:
    using Outcome = room::RoomOutcome;

    // Listens at once. Throws std::invalid_argument for a bad address or certificate, and std::runtime_error for a
    // port that cannot be had.
    Server(const protocol::Certificate& certificate, ServerOptions options);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    // Without an ops_port, both sets of routes are served on `port`. Both ports also answer /healthz and /readyz. If a
    // permanent room throws, the server stops and this rethrows it; any other room is just closed. A permanent room
    // that only lacks memory is closed too, and opened again.
    void run(net::HttpRoutes game, net::HttpRoutes ops);
    // Closes every room, and allows two seconds for the goodbyes to reach the clients. Then run() returns.
    void stop();
    // From now on only resumes are accepted, no room opens, and /readyz fails.
    void drain();
    // For new DTLS and TLS sessions. Throws protocol::CertificateError, and then changes nothing.
    void set_certificate(const protocol::Certificate& certificate);

    // An empty name gets a fresh code. `detail` is the room's name on success, and otherwise the reason for the
    // failure.
    void open_room(RoomSpec spec, std::function<void(Outcome, std::string detail)> done);
    void close_room(std::string name, std::function<void(Outcome)> done);
    // Runs the task on the room's thread, between ticks. It gets null if there is no such room.
    void run_in_room(std::string name, std::function<void(RoomHost*)> task);

    // In order of opening.
    [[nodiscard]] std::vector<RoomStatus> rooms() const;
    // Whether every room that should tick has done so in the last five seconds.
    [[nodiscard]] bool healthy(Time now) const;
    [[nodiscard]] bool draining() const;
    [[nodiscard]] net::NetworkCounters counters() const;
    // Where it really listens.
    [[nodiscard]] const std::string& address() const;
    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] std::optional<std::uint16_t> ops_port() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::hosting
