#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "protocol/dtls_certificate.hpp"
#include "server/net/counters.hpp"
#include "server/net/options.hpp"
#include "server/room/room.hpp"

namespace helipad::net {

// Gives a room its sockets and its clock, all on the thread that calls run().
class Server {
public:
    // Listens at once. Throws std::invalid_argument for a bad address or certificate, and std::runtime_error for a
    // port that cannot be had.
    Server(room::Room& room, const protocol::Certificate& certificate, ServerOptions options);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    // Returns after stop() or a signal, when the clients have been told, which takes at most two seconds.
    void run(Routes routes);
    // The one call that any thread may make.
    void stop();

    // /healthz and /readyz.
    [[nodiscard]] Routes probes() const;
    // Whether the room has ticked in the last five seconds.
    [[nodiscard]] bool healthy(Time now) const;
    // Where it really listens.
    [[nodiscard]] const std::string& address() const;
    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] const Counters& counters() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::net
