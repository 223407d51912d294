#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>

#include "core/client/transport.hpp"

namespace helipad::client {

// Simulated network conditions, in one direction. Probabilities are from 0 to 1.
struct LinkConditions {
    Duration delay{};
    Duration jitter{};  // each packet's delay differs by up to this, either way
    double loss = 0;
    double duplication = 0;
    double reordering = 0;  // the chance that a packet is held back by 20 to 100 ms
    std::uint64_t seed = 1;
};

// Holds the packets in flight in one direction, and applies the conditions to them.
class SimulatedPath {
public:
    explicit SimulatedPath(const LinkConditions& conditions) : conditions_(conditions), random_(conditions.seed) {}

    void send(std::string_view packet, Time now);
    std::optional<std::string> receive(Time now);

private:
    double random_unit();

    LinkConditions conditions_;
    std::mt19937_64 random_;
    std::multimap<Time, std::string> in_flight_;
};

// Applies the conditions to each direction of every connection, once its handshake is done.
Dialer with_conditions(Dialer dialer, LinkConditions conditions);

}  // namespace helipad::client
