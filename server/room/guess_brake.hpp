#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "protocol/time.hpp"

namespace helipad::room {

// Slows down a host that guesses passwords or codes, or makes many rooms. Its joins wait, right and wrong alike, and
// none is refused for it: honest players may share the address.
class GuessBrake {
public:
    static constexpr int free_strikes = 20;
    static constexpr std::chrono::seconds strike_life{1};  // one is forgiven in this time
    static constexpr std::chrono::seconds shortest_wait{1};
    static constexpr std::chrono::seconds longest_wait{5};
    static constexpr std::chrono::milliseconds pace{100};

    void strike(std::string_view host, Time now) {
        Time& forgiven = record_of(host).forgiven;
        forgiven = std::min(std::max(forgiven, now) + strike_life, now + 2 * free_strikes * strike_life);
    }

    // When the host's next try may be judged.
    Time book(std::string_view host, Time now) {
        Record& record = record_of(host);
        if (record.forgiven <= now + (free_strikes - 1) * strike_life) return now;
        return record.last_booking = std::clamp(record.last_booking + pace, now + shortest_wait, now + longest_wait);
    }

private:
    struct Record {
        Time forgiven = Time::min();
        Time last_booking = Time::min();
    };

    // Hosts share records, so that any number of them takes the same memory.
    Record& record_of(std::string_view host) { return records_[std::hash<std::string_view>()(host) % records_.size()]; }

    std::vector<Record> records_ = std::vector<Record>(1024);
};

}  // namespace helipad::room
