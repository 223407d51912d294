#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "core/base/time.hpp"
#include "core/wire/limits.hpp"
#include "protocol/helipad.pb.h"

namespace helipad::room {

// A player's recent events, answers and refusals, numbered from 0, for sending again after a resume.
class NoticeLog {
public:
    static constexpr std::size_t max_bytes = std::size_t{512} * 1024;

    void add(std::shared_ptr<const std::string> notice, Time now) {
        now -= paused_;
        notices_.push_back({now, std::move(notice)});
        bytes_ += cost(notices_.back());
        const Time too_old = now - protocol::resume_window - protocol::connection_timeout;
        while (!notices_.empty() && (bytes_ > max_bytes || notices_.front().at < too_old)) {
            bytes_ -= cost(notices_.front());
            notices_.pop_front();
            ++first_;
        }
    }

    void discount_pause(Duration pause) { paused_ += pause; }

    // The number of the oldest that is kept, and of the next to be added.
    [[nodiscard]] std::uint64_t first() const { return first_; }
    [[nodiscard]] std::uint64_t end() const { return first_ + notices_.size(); }

    // For a number from first() to end().
    [[nodiscard]] std::vector<v1::ServerMessage> notices_from(std::uint64_t number) const {
        std::vector<v1::ServerMessage> result;
        for (; number < end(); ++number) {
            if (!result.emplace_back().ParseFromString(*notices_[number - first_].bytes)) result.pop_back();
        }
        return result;
    }

private:
    struct StoredNotice {
        Time at;
        std::shared_ptr<const std::string> bytes;  // other players may have the same
    };
    static std::size_t cost(const StoredNotice& notice) {
        return sizeof(StoredNotice) + sizeof(std::string) + notice.bytes->size();
    }

    std::deque<StoredNotice> notices_;
    std::uint64_t first_ = 0;
    std::size_t bytes_ = 0;
    Duration paused_{};
};

}  // namespace helipad::room
