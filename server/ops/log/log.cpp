#include "server/ops/log/log.hpp"

#include <array>
#include <cstddef>

#include <fmt/chrono.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "protocol/json.hpp"
#include "protocol/text.hpp"

namespace helipad::ops {
namespace {

constexpr std::array level_names{"debug", "info", "warning", "error"};
constexpr std::array spdlog_levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};

// Escaped twice over, since whoever takes the text out of the JSON is likely to print it.
std::string json_text(std::string_view text) {
    return protocol::quoted_json(protocol::printable(text));
}

}  // namespace

std::string json_log_line(std::chrono::system_clock::time_point time, Level level, std::string_view room,
                          std::string_view message) {
    return fmt::format(R"({{"time":"{:%FT%T}Z","level":"{}",{}"message":{}}})",
                       std::chrono::floor<std::chrono::milliseconds>(time),
                       level_names.at(static_cast<std::size_t>(level)),
                       room.empty() ? "" : fmt::format(R"("room":{},)", json_text(room)), json_text(message));
}

Log::Log(Level least, LogFormat format)
    : logger_(std::make_shared<spdlog::logger>("helipad", std::make_shared<spdlog::sinks::stderr_color_sink_mt>())),
      least_(least),
      format_(format) {
    logger_->set_pattern(format == LogFormat::json ? "%v" : "%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v",
                         spdlog::pattern_time_type::utc);
    logger_->set_level(spdlog::level::debug);
}

Log Log::in_room(std::string room) const {
    Log copy = *this;
    copy.room_ = std::move(room);
    return copy;
}

void Log::write(Level level, std::string_view message) const {
    if (level < least_) return;
    const std::string line =
        format_ == LogFormat::json
            ? json_log_line(std::chrono::system_clock::now(), level, room_, message)
            : protocol::printable(room_.empty() ? std::string(message) : fmt::format("[{}] {}", room_, message));
    logger_->log(spdlog_levels.at(static_cast<std::size_t>(level)), spdlog::string_view_t(line));
}

}  // namespace helipad::ops
