#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "core/client/transport.hpp"

namespace helipad::client {

// Owns the transport in use, and opens new ones while that one is silent.
class Reconnector {
public:
    explicit Reconnector(Dialer dialer) : dialer_(std::move(dialer)), transport_(dialer_()) {}

    Transport& transport() { return *transport_; }

    // Call on each update while the transport in use is silent. Returns true once a new one has replaced it.
    bool reconnect(Time now);
    // The transport in use has answered after all.
    void stop_reconnecting() { attempts_.clear(); }
    // This is final: transport() must not be called again.
    void close() {
        transport_.reset();
        attempts_.clear();
    }
    // Set once a connection has been rejected, so that retrying is useless.
    [[nodiscard]] const std::optional<std::string>& rejection() const { return rejection_; }

private:
    Dialer dialer_;
    std::unique_ptr<Transport> transport_;
    std::deque<std::unique_ptr<Transport>> attempts_;
    Time next_attempt_;
    std::optional<std::string> rejection_;
};

}  // namespace helipad::client
