#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace helipad::client {

// One connection that carries packets, and may lose some. No call blocks.
class Transport {
public:
    enum class State : std::uint8_t {
        connecting,
        open,
        lost,      // the server is unreachable, or closed the connection; a retry may work
        rejected,  // the server's certificate was not accepted; a retry will not help
    };

    virtual ~Transport() = default;

    // The next packet, if any. Calling it also advances the handshake.
    virtual std::optional<std::string> receive(Time now) = 0;
    // Call it only while the state is `open`.
    virtual void send(std::string_view packet, Time now) = 0;
    [[nodiscard]] virtual State state() const = 0;
    // A human-readable reason for the state `lost` or `rejected`.
    [[nodiscard]] virtual std::string problem() const = 0;
    // While open, returns a reason if it is unsafe to send a password or token on this connection. A transport that
    // wraps another must forward this call.
    [[nodiscard]] virtual std::optional<std::string> why_no_secrets() const { return std::nullopt; }
};

// Starts a new connection to the same server, from a new socket.
using Dialer = std::function<std::unique_ptr<Transport>()>;

}  // namespace helipad::client
