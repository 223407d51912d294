#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace helipad::client {

// One connection that carries packets, perhaps losing some. No call blocks.
class Transport {
public:
    enum class State : std::uint8_t {
        connecting,
        open,
        lost,      // the server is not there, or closed the connection; another try may work
        rejected,  // the server's certificate is not the one wanted; another try will not
    };

    virtual ~Transport() = default;

    // The next packet, if any. Calling it also moves the handshake on.
    virtual std::optional<std::string> receive(Time now) = 0;
    // Only while open.
    virtual void send(std::string_view packet, Time now) = 0;
    [[nodiscard]] virtual State state() const = 0;
    // Why it was lost or rejected, for people.
    [[nodiscard]] virtual std::string problem() const = 0;
    // While open: why a password or token must not be sent this way, if it must not. A transport that wraps another
    // has to pass it on.
    [[nodiscard]] virtual std::optional<std::string> why_no_secrets() const { return std::nullopt; }
};

// Starts a new connection to the same server, from a new socket.
using Dialer = std::function<std::unique_ptr<Transport>()>;

}  // namespace helipad::client
