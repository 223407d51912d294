#include "server/script/script_log.hpp"

#include <fmt/format.h>

#include "server/script/explain_error.hpp"

namespace helipad::script {
namespace {

constexpr double lines_per_second = 100;
constexpr double line_burst = 1000;
constexpr std::size_t max_line_bytes = 2000;
constexpr std::size_t max_topics = 256;
constexpr std::uint64_t max_disabled_reports = 100;

std::string shortened(std::string_view text) {
    if (text.size() <= max_line_bytes) return std::string(text);
    return fmt::format("{}... ({} bytes in all)", text.substr(0, max_line_bytes), text.size());
}

}  // namespace

bool is_power_of_ten(std::uint64_t count) {
    while (count % 10 == 0) count /= 10;
    return count == 1;
}

ScriptLog::FileRecord& ScriptLog::record_of(LogSource source) {
    if (const auto found = records_.find(source.file); found != records_.end()) return found->second;
    const auto tick_rate = static_cast<double>(world_.def().tick_rate);
    return records_.emplace(source.file, FileRecord{.lines = {lines_per_second, line_burst, tick_rate}}).first->second;
}

void ScriptLog::write(Severity severity, LogSource source, std::string_view location, std::string_view text) const {
    if (!log_) return;
    log_(severity, fmt::format("{}: \"{}\": {}", shortened(location.empty() ? source.file : location), source.name,
                               shortened(text)));
}

void ScriptLog::write_stack(const ScriptError& error) const {
    if (!log_) return;
    for (const std::string& frame : error.stack) log_(Severity::warning, "    " + shortened(frame));
}

void ScriptLog::print(LogSource source, std::string_view text) {
    FileRecord& record = record_of(source);
    if (record.lines.take(world_.tick())) {
        write(Severity::info, source, {}, text);
    } else if (is_power_of_ten(++record.dropped)) {
        warn(source, {},
             fmt::format("it logs more than {} lines a second; {} dropped so far", lines_per_second, record.dropped));
    }
}

bool ScriptLog::is_first_warning(LogSource source, std::string_view topic) {
    FileRecord& record = record_of(source);
    if (record.topics.size() >= max_topics || record.topics.contains(topic)) return false;
    record.topics.emplace(topic);
    return true;
}

void ScriptLog::warn(LogSource source, std::string_view location, std::string_view text) {
    write(Severity::warning, source, location, text);
}

void ScriptLog::report(LogSource source, std::string_view callback, const ScriptError& error,
                       const sim::ScriptDef& script) {
    auto& errors = record_of(source).errors;
    std::string key = fmt::format("{} {}", callback, shortened(error.location));
    if (errors.size() >= max_topics && !errors.contains(key)) key.clear();
    const std::uint64_t count = ++errors[key];
    if (count == 1) {
        warn(source, error.location, fmt::format("{} threw {}", callback, explain_error(error, script)));
        write_stack(error);
    } else if (is_power_of_ten(count)) {
        warn(source, error.location,
             fmt::format("{} has thrown here {} times: {}", callback, count, explain_error(error, script)));
    }
}

void ScriptLog::report_disabled(LogSource source, std::string_view why, const ScriptError& error) {
    const std::uint64_t count = ++record_of(source).disabled;
    if (count > max_disabled_reports && !is_power_of_ten(count)) return;
    const std::string count_text = count > 1 ? fmt::format(" (on {} entities so far)", count) : "";
    warn(source, error.location, fmt::format("the script is disabled{}: {}", count_text, why));
    if (count == 1) write_stack(error);
}

}  // namespace helipad::script
