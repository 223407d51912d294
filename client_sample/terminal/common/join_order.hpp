#pragma once

#include <memory>

#include "client_sample/library/transport.hpp"

namespace helipad::terminal {

// Lets clients run their handshakes at the same time and still join one after another, so that each gets the same spawn
// point in every run.
class JoinOrder {
public:
    // A dialer whose connections seem to be connecting until the client before has sent its first packet, or failed.
    client::Dialer next(client::Dialer dialer);

private:
    std::shared_ptr<bool> previous_done_ = std::make_shared<bool>(true);
};

}  // namespace helipad::terminal
