#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace helipad::room {

enum class Encoding : std::uint8_t { binary, json };

// The transport to one client, which the network layer provides. Its methods must not call the room.
class Link {
public:
    virtual ~Link() = default;

    // One datagram or WebSocket message. A binary frame is at most protocol::max_packet_bytes.
    virtual void send(std::string_view frame) = 0;
    // Bytes accepted but not yet written. The room holds back while there are many.
    [[nodiscard]] virtual std::size_t backlog() const = 0;
    // In seconds, as the transport has measured it, or 0 if it has not. Nothing if no network lies between.
    [[nodiscard]] virtual std::optional<double> round_trip() const { return 0; }
    // Ends the connection once what was sent is written. The room never uses the link again.
    virtual void close(std::string_view reason) = 0;
};

}  // namespace helipad::room
