#include "client_sample/library/line.hpp"

namespace helipad::client {

bool Line::redial(Time now) {
    // A handshake backs off, so a young one is the first to notice that the network is back, and an old one is
    // the only one that can finish on a slow path.
    constexpr auto attempt_interval = std::chrono::milliseconds(700);
    constexpr std::size_t most_attempts = 5;
    if (now >= next_attempt_) {
        if (attempts_.size() == most_attempts) attempts_.pop_front();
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
