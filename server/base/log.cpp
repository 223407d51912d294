#include "server/base/log.hpp"

#include <array>
#include <cstddef>
#include <cstdio>
#include <cstdlib>

#include <fmt/chrono.h>
#include <fmt/color.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "core/base/text.hpp"
#include "server/base/log_queue.hpp"

namespace helipad {
namespace {

constexpr std::array level_names{"debug", "info", "warning", "error"};
constexpr std::array level_colours{fmt::terminal_color::cyan, fmt::terminal_color::green, fmt::terminal_color::yellow,
                                   fmt::terminal_color::red};

bool stderr_has_colour() {
    const char* terminal = std::getenv("TERM");
    return ::isatty(STDERR_FILENO) == 1 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

// Escaped twice over, since whoever takes the text out of the JSON is likely to print it.
std::string json_text(std::string_view text) {
    return nlohmann::json(printable(text)).dump();
}

}  // namespace

std::string json_log_line(std::chrono::system_clock::time_point time, LogLevel level, std::string_view room,
                          std::string_view message) {
    return fmt::format(R"({{"time":"{:%FT%T}Z","level":"{}",{}"message":{}}})",
                       std::chrono::floor<std::chrono::milliseconds>(time),
                       level_names.at(static_cast<std::size_t>(level)),
                       room.empty() ? "" : fmt::format(R"("room":{},)", json_text(room)), json_text(message));
}

Log::Log(LogLevel min_level, LogFormat format)
    : min_level_(min_level), format_(format), coloured_(stderr_has_colour()) {}

Log Log::queued(LogLevel min_level, LogFormat format) {
    Log log(min_level, format);
    log.queue_ = std::make_shared<LogQueue>(STDERR_FILENO, [style = log](std::uint64_t lines) {
        return style.format_line(
            LogLevel::warning,
            fmt::format("dropped {} log line{} here, as the log was not being read", lines, lines == 1 ? "" : "s"));
    });
    return log;
}

Log Log::in_room(std::string room) const {
    Log copy = *this;
    copy.room_ = std::move(room);
    return copy;
}

void Log::write(LogLevel level, std::string_view message) const {
    if (level >= min_level_) write_plain(format_line(level, message));
}

void Log::write_plain(std::string line) const {
    if (queue_) return queue_->push(std::move(line));
    std::fputs((line += '\n').c_str(), stderr);
}

void Log::flush() const {
    if (queue_) queue_->flush();
}

std::uint64_t Log::dropped_lines() const {
    return queue_ ? queue_->dropped() : 0;
}

std::string Log::format_line(LogLevel level, std::string_view message) const {
    const auto now = std::chrono::system_clock::now();
    if (format_ == LogFormat::json) return json_log_line(now, level, room_, message);
    const auto index = static_cast<std::size_t>(level);
    return fmt::format("{:%FT%T}Z {} {}", std::chrono::floor<std::chrono::milliseconds>(now),
                       fmt::styled(level_names.at(index), coloured_ ? fg(level_colours.at(index)) : fmt::text_style()),
                       printable(room_.empty() ? std::string(message) : fmt::format("[{}] {}", room_, message)));
}

}  // namespace helipad
