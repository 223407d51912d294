#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <thread>

namespace helipad {

inline constexpr std::size_t log_queue_bytes = std::size_t{4} << 20U;

// Writes lines from a thread of its own, so that no other thread waits for their reader. Any thread may call it.
class LogQueue {
public:
    // Makes the line that stands in for this many dropped ones.
    using DropNotice = std::function<std::string(std::uint64_t lines)>;

    // It writes to a duplicate of `descriptor`.
    LogQueue(int descriptor, DropNotice drop_notice, std::size_t max_bytes = log_queue_bytes);
    LogQueue(const LogQueue&) = delete;
    LogQueue& operator=(const LogQueue&) = delete;
    // Flushes, and abandons what is left.
    ~LogQueue();

    // Without its line end. It is dropped if the queue is full, or if the write fails.
    void push(std::string line);
    // Waits until all is written, but gives up on a reader that takes nothing for a second, and after five in all.
    void flush() const;
    [[nodiscard]] std::uint64_t dropped() const;

private:
    struct State;
    std::shared_ptr<State> state_;  // shared with the thread, which may be stuck in a write for ever
    std::thread thread_;
};

}  // namespace helipad
