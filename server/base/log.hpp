#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace helipad {

class LogQueue;

enum class LogLevel : std::uint8_t { debug, info, warning, error };
enum class LogFormat : std::uint8_t { text, json };

// One line of JSON, whatever the room and the message hold. An empty room is left out.
std::string json_log_line(std::chrono::system_clock::time_point time, LogLevel level, std::string_view room,
                          std::string_view message);

// Writes lines to standard error, from any thread. Copies share the stream.
class Log {
public:
    // Writes block until they are read, which suits a command whose output may go to a pager.
    Log(LogLevel min_level, LogFormat format);
    // For a server: it never waits, and drops lines when its reader is too far behind. Destroying the last copy flushes
    // it.
    static Log queued(LogLevel min_level, LogFormat format);

    // A copy whose lines name that room.
    [[nodiscard]] Log in_room(std::string room) const;

    void write(LogLevel level, std::string_view message) const;
    // Writes the line as it is, without a time or a level.
    void write_plain(std::string line) const;
    // For a process that is about to end without its destructors. It gives up as LogQueue::flush() does.
    void flush() const;
    [[nodiscard]] std::uint64_t dropped_lines() const;
    [[nodiscard]] LogFormat format() const { return format_; }

    template <typename... Values>
    void debug(fmt::format_string<Values...> text, Values&&... values) const {
        write(LogLevel::debug, fmt::format(text, std::forward<Values>(values)...));
    }
    template <typename... Values>
    void info(fmt::format_string<Values...> text, Values&&... values) const {
        write(LogLevel::info, fmt::format(text, std::forward<Values>(values)...));
    }
    template <typename... Values>
    void warn(fmt::format_string<Values...> text, Values&&... values) const {
        write(LogLevel::warning, fmt::format(text, std::forward<Values>(values)...));
    }
    template <typename... Values>
    void error(fmt::format_string<Values...> text, Values&&... values) const {
        write(LogLevel::error, fmt::format(text, std::forward<Values>(values)...));
    }

private:
    [[nodiscard]] std::string format_line(LogLevel level, std::string_view message) const;

    std::shared_ptr<LogQueue> queue_;
    LogLevel min_level_;
    LogFormat format_;
    bool coloured_;
    std::string room_;
};

}  // namespace helipad
