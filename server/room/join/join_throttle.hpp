#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"
#include "core/wire/limits.hpp"

namespace helipad::room {

// Slows down a host that guesses passwords or codes, or creates many rooms. All its joins are delayed, right or wrong.
// None is refused, because honest players may share the address.
class JoinThrottle {
public:
    static constexpr int free_strikes = 20;
    static constexpr std::chrono::seconds strike_decay{1};  // one strike expires in this time
    static constexpr std::chrono::seconds min_delay{1};
    static constexpr std::chrono::milliseconds attempt_spacing{100};

    void add_strike(std::string_view host, Time now) {
        Time& expires_at = record_of(host).strikes_expire_at;
        expires_at = std::min(std::max(expires_at, now) + strike_decay, now + 2 * free_strikes * strike_decay);
    }

    // Returns when the host's next join may be processed.
    Time schedule_attempt(std::string_view host, Time now) {
        HostRecord& record = record_of(host);
        if (record.strikes_expire_at <= now + (free_strikes - 1) * strike_decay) return now;
        return record.last_attempt_at = std::clamp(record.last_attempt_at + attempt_spacing, now + min_delay,
                                                   now + protocol::max_join_delay);
    }

private:
    struct HostRecord {
        Time strikes_expire_at = Time::min();
        Time last_attempt_at = Time::min();
    };

    // Hosts share records, so that any number of them takes the same memory.
    HostRecord& record_of(std::string_view host) {
        return records_[std::hash<std::string_view>()(host) % records_.size()];
    }

    std::vector<HostRecord> records_ = std::vector<HostRecord>(1024);
};

}  // namespace helipad::room
