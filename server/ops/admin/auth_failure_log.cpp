#include "server/ops/admin/auth_failure_log.hpp"

#include <chrono>

#include <fmt/format.h>

namespace helipad::ops::admin {

void AuthFailureLog::add(std::string address, Time now) {
    ++total_;
    last_address_ = std::move(address);
    maintain(now);
}

void AuthFailureLog::maintain(Time now) {
    if (total_ == logged_ || now < next_line_) return;
    next_line_ = now + std::chrono::minutes(1);
    const std::uint64_t count = total_ - std::exchange(logged_, total_);
    warn_(fmt::format("admin: refused {} with a wrong or missing token, {}from {}",
                      count == 1 ? "a call" : fmt::format("{} calls", count), count == 1 ? "" : "the last ",
                      last_address_));
}

}  // namespace helipad::ops::admin
