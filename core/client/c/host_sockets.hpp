#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/client/helipad.h"
#include "core/client/transport.hpp"

namespace helipad::client::c {

// Gives the session transports whose sockets are the host's: what the session does with one becomes a command, and what
// the host reports comes out of it.
class HostSockets {
public:
    // This must outlive the dialer and its transports.
    Dialer dialer();

    // These throw CallError for a socket that was never asked for.
    void opened(std::uint32_t socket);
    void received(std::uint32_t socket, std::string_view packet);
    void closed(std::uint32_t socket, Transport::State state, std::string_view reason);

    void close_all();
    // The commands since the last call. They stay valid until the next.
    std::span<const HelipadCommand> take_commands();

private:
    class HostTransport;

    struct Socket {
        Transport::State state = Transport::State::connecting;
        std::string problem;
        std::deque<std::string> received;
    };
    struct Command {
        HelipadCommandType type;
        std::uint32_t socket;
        std::string packet;
    };

    // Null once either side has closed it.
    Socket* find_live(std::uint32_t socket);
    std::optional<std::string> take_packet(Socket& socket);

    std::map<std::uint32_t, Socket> sockets_;  // one for each transport
    std::vector<std::uint32_t> to_close_;      // the sockets that the host has been told to open, and not to close
    std::uint32_t last_socket_ = 0;
    bool all_closed_ = false;
    std::size_t waiting_bytes_ = 0;
    std::vector<Command> pending_, taken_;
    std::vector<HelipadCommand> commands_;  // they point into `taken_`
};

}  // namespace helipad::client::c
