#include "core/client/session/reconnector.hpp"

namespace helipad::client {

bool Reconnector::reconnect(Time now) {
    // Several attempts run at once. Handshakes back off, so a new one notices first that the network is back, while
    // only an old one has had time to finish on a slow network.
    constexpr auto attempt_interval = std::chrono::milliseconds(700);
    constexpr std::size_t max_attempts = 5;
    if (now >= next_attempt_) {
        if (attempts_.size() == max_attempts) attempts_.pop_front();
        attempts_.push_back(dialer_());
        next_attempt_ = now + attempt_interval;
    }
    for (std::unique_ptr<Transport>& attempt : attempts_) {
        attempt->receive(now);
        if (attempt->state() == Transport::State::rejected) rejection_ = attempt->problem();
        if (attempt->state() != Transport::State::open) continue;
        transport_ = std::move(attempt);
        attempts_.clear();
        return true;
    }
    return false;
}

}  // namespace helipad::client
