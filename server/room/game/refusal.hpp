#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/math/motion.hpp"
#include "protocol/helipad.pb.h"
#include "protocol/message_kinds.hpp"

namespace helipad::room {

// Why a message had no effect.
struct Refusal {
    v1::Refusal::Reason reason;
    std::string detail;
    double retry_after = 0;
};

inline Refusal invalid_argument(std::string detail) {
    return {v1::Refusal::INVALID_ARGUMENT, std::move(detail)};
}
inline Refusal not_allowed(std::string detail) {
    return {v1::Refusal::NOT_ALLOWED, std::move(detail)};
}
inline Refusal too_large(std::string detail) {
    return {v1::Refusal::REQUEST_SIZE_LIMIT_EXCEEDED, std::move(detail)};
}
inline Refusal rate_limited(std::string detail, double retry_after) {
    return {v1::Refusal::RATE_LIMIT_EXCEEDED, std::move(detail), retry_after};
}

Refusal message_too_large();
Refusal name_taken(const std::string& name);

inline constexpr std::uint32_t flood_refusals = 20'000;
inline constexpr int flood_seconds = 10;

// One client's refusals. The first of each kind is sent at once and the rest once a second, so that a flood is never
// answered with a flood.
class RefusalQueue {
public:
    explicit RefusalQueue(int tick_rate) : tick_rate_(tick_rate) {}

    void add(protocol::MessageKind kind, Refusal refusal, Tick now);
    std::vector<v1::ServerMessage> take_due(Tick now);
    std::vector<v1::ServerMessage> take_all();

    // There were more than flood_refusals within flood_seconds.
    [[nodiscard]] bool flooded() const { return recent_total_ > flood_refusals; }

private:
    struct Entry {
        Refusal last;
        std::uint32_t count = 0;
        Tick due = 0;
    };

    int tick_rate_;
    bool has_unsent_ = false;
    std::uint32_t recent_total_ = 0;
    std::map<std::pair<protocol::MessageKind, v1::Refusal::Reason>, Entry> entries_;
    std::deque<std::pair<Tick, std::uint32_t>> recent_;  // counts by tick
};

}  // namespace helipad::room
