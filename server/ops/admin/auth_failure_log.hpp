#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/time.hpp"

namespace helipad::ops::admin {

// Counts the calls that came without the admin token, and logs them in one line a minute at most. For one thread.
class AuthFailureLog {
public:
    explicit AuthFailureLog(std::function<void(std::string_view line)> warn) : warn_(std::move(warn)) {}

    void add(std::string address, Time now);
    // Logs the failures that the limit has held back. Call it often.
    void maintain(Time now);
    [[nodiscard]] std::uint64_t total() const { return total_; }

private:
    std::function<void(std::string_view line)> warn_;
    std::uint64_t total_ = 0, logged_ = 0;
    std::string last_address_;
    Time next_line_;
};

}  // namespace helipad::ops::admin
