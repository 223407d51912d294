#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "core/client/helipad.h"
#include "core/client/transport.hpp"

namespace helipad::testing {

// Throws unless the result is HELIPAD_OK.
void require_ok(HelipadResult result);

// A game that uses helipad.h, and whose sockets are a dialer's transports.
class CHost {
public:
    // It fills in the interface version.
    explicit CHost(client::Dialer dialer, HelipadOptions options = {});
    CHost(const CHost&) = delete;
    CHost& operator=(const CHost&) = delete;
    ~CHost();

    // Reports what the sockets have done, updates the client, and carries out its commands.
    HelipadUpdate update(Time now);

    [[nodiscard]] HelipadStatus status() const;
    [[nodiscard]] HelipadStats stats() const;
    [[nodiscard]] HelipadScene scene() const;
    [[nodiscard]] std::size_t open_sockets() const { return sockets_.size(); }

    HelipadClient handle{};

private:
    client::Dialer dialer_;
    std::map<std::uint32_t, std::unique_ptr<client::Transport>> sockets_;
};

}  // namespace helipad::testing
