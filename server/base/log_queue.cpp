#include "server/base/log_queue.hpp"

#include <atomic>
#include <cerrno>
#include <chrono>
#include <climits>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <new>
#include <string_view>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "core/base/time.hpp"

namespace helipad {

struct LogQueue::State {
    struct Entry {
        std::uint64_t dropped_before = 0;
        std::string line;  // empty if there are only drops to report
    };

    State(int original, DropNotice notice, std::size_t capacity)
        : descriptor(::fcntl(original, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)),
          drop_notice(std::move(notice)),
          max_bytes(capacity) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { ::close(descriptor); }

    [[nodiscard]] bool has_work() const { return !entries.empty() || overflowed > 0; }
    [[nodiscard]] bool idle() const { return !has_work() && !writing; }

    void run() {
        std::unique_lock lock(mutex);
        while (true) {
            wake.wait(lock, [this] { return stopping || has_work(); });
            if (!has_work()) return;
            const Entry entry = take();
            writing = true;
            lock.unlock();
            write(entry);
            lock.lock();
            writing = false;
            if (!idle()) continue;
            given_up = false;
            emptied.notify_all();
        }
    }

    Entry take() {
        if (entries.empty()) return {.dropped_before = std::exchange(overflowed, 0)};
        Entry entry = std::move(entries.front());
        entries.pop_front();
        bytes -= entry.line.size();
        return entry;
    }

    void write(const Entry& entry) {
        unreported += entry.dropped_before;
        if (unreported > 0 && report_drops()) unreported = 0;
        if (entry.line.empty() || (unreported == 0 && write_all(entry.line))) return;
        ++unreported;
        ++dropped;
    }

    bool report_drops() {
        try {
            return write_all((within_line ? "\n" : "") + drop_notice(unreported) + '\n');
        } catch (const std::bad_alloc&) {
            return false;
        }
    }

    // In pieces, so that flush() can tell a slow reader from none.
    bool write_all(std::string_view text) {
        while (!text.empty()) {
            const std::string_view piece = text.substr(0, PIPE_BUF);
            if (const ssize_t count = ::write(descriptor, piece.data(), piece.size()); count > 0) {
                within_line = piece[count - 1] != '\n';
                text.remove_prefix(count);
                ++writes;
            } else if (errno == EAGAIN) {
                // Another process that shares the stream has made it non-blocking.
                pollfd writable{.fd = descriptor, .events = POLLOUT};
                ::poll(&writable, 1, -1);
            } else if (errno != EINTR) {
                return false;
            }
        }
        return true;
    }

    const int descriptor;
    const DropNotice drop_notice;
    const std::size_t max_bytes;
    std::atomic<std::uint64_t> dropped = 0, writes = 0;

    // The thread's own.
    std::uint64_t unreported = 0;
    bool within_line = false;

    std::mutex mutex;  // for all that follows
    std::condition_variable wake, emptied;
    std::deque<Entry> entries;
    std::size_t bytes = 0;
    std::uint64_t overflowed = 0;  // since the last entry
    bool given_up = false;         // by a flush, so the next need not wait again
    bool writing = false, stopping = false;
};

LogQueue::LogQueue(int descriptor, DropNotice drop_notice, std::size_t max_bytes)
    : state_(std::make_shared<State>(descriptor, std::move(drop_notice), max_bytes)),
      thread_([state = state_] { state->run(); }) {}

LogQueue::~LogQueue() {
    flush();
    std::unique_lock lock(state_->mutex);
    state_->stopping = true;
    const bool idle = state_->idle();
    lock.unlock();
    state_->wake.notify_one();
    if (idle) {
        thread_.join();
    } else {
        thread_.detach();
    }
}

void LogQueue::push(std::string line) {
    line += '\n';
    State& state = *state_;
    const std::scoped_lock lock(state.mutex);
    if (state.entries.empty() || state.bytes + line.size() <= state.max_bytes) {
        state.bytes += state.entries.emplace_back(State::Entry{state.overflowed, std::move(line)}).line.size();
        state.overflowed = 0;
    } else {
        ++state.overflowed;
        ++state.dropped;
    }
    state.wake.notify_one();
}

void LogQueue::flush() const {
    constexpr std::chrono::seconds longest_stall{1};
    constexpr std::chrono::seconds longest_flush{5};
    State& state = *state_;
    const Time deadline = Clock::now() + longest_flush;
    std::unique_lock lock(state.mutex);
    while (!state.given_up) {
        const std::uint64_t before = state.writes;
        if (state.emptied.wait_for(lock, longest_stall, [&] { return state.idle(); })) return;
        state.given_up = state.writes == before || Clock::now() >= deadline;
    }
}

std::uint64_t LogQueue::dropped() const {
    return state_->dropped;
}

}  // namespace helipad
