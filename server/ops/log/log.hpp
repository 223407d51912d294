#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace spdlog {
class logger;
}

namespace helipad::ops {

enum class Level : std::uint8_t { debug, info, warning, error };
enum class LogFormat : std::uint8_t { text, json };

// One line of JSON, whatever the room and the message hold. An empty room is left out.
std::string json_log_line(std::chrono::system_clock::time_point time, Level level, std::string_view room,
                          std::string_view message);

// Writes lines to standard error, from any thread. Copies share the stream.
class Log {
public:
    Log(Level least, LogFormat format);

    // A copy whose lines name that room.
    [[nodiscard]] Log in_room(std::string room) const;

    void write(Level level, std::string_view message) const;

    template <typename... Values>
    void debug(fmt::format_string<Values...> text, Values&&... values) const {
        write(Level::debug, fmt::format(text, std::forward<Values>(values)...));
    }
    template <typename... Values>
    void info(fmt::format_string<Values...> text, Values&&... values) const {
        write(Level::info, fmt::format(text, std::forward<Values>(values)...));
    }
    template <typename... Values>
    void warn(fmt::format_string<Values...> text, Values&&... values) const {
        write(Level::warning, fmt::format(text, std::forward<Values>(values)...));
    }
    template <typename... Values>
    void error(fmt::format_string<Values...> text, Values&&... values) const {
        write(Level::error, fmt::format(text, std::forward<Values>(values)...));
    }

private:
    std::shared_ptr<spdlog::logger> logger_;
    Level least_;
    LogFormat format_;
    std::string room_;
};

}  // namespace helipad::ops
