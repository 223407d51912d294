#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "core/wire/token_bucket.hpp"
#include "server/script/runtime/runtime.hpp"
#include "server/script/script_system.hpp"

namespace helipad::script {

// The script and the entity that a log line comes from.
struct LogSource {
    std::string_view file;
    std::string_view name;  // the entity's, or the world's
};

// What keeps happening is logged at these counts.
bool is_power_of_ten(std::uint64_t count);

// Keeps scripts from flooding the log. It counts by file, as a spawner may run one on thousands of entities.
class ScriptLog {
public:
    ScriptLog(const sim::World& world, LogCallback log) : world_(world), log_(std::move(log)) {}

    void print(LogSource source, std::string_view text);
    // True only the first time for each file and topic.
    bool is_first_warning(LogSource source, std::string_view topic);
    // `location` may be empty.
    void warn(LogSource source, std::string_view location, std::string_view text);
    // In full the first time for each place, and then only the 10th time, the 100th, and so on.
    void report(LogSource source, std::string_view callback, const ScriptError& error, const sim::ScriptDef& script);
    void report_disabled(LogSource source, std::string_view why, const ScriptError& error);

private:
    struct FileRecord {
        protocol::TokenBucket lines;
        std::uint64_t dropped = 0;
        std::set<std::string, std::less<>> topics;
        std::map<std::string, std::uint64_t, std::less<>> errors;
        std::uint64_t disabled = 0;
    };

    FileRecord& record_of(LogSource source);
    void write(Severity severity, LogSource source, std::string_view location, std::string_view text) const;
    void write_stack(const ScriptError& error) const;

    const sim::World& world_;
    LogCallback log_;
    std::map<std::string, FileRecord, std::less<>> records_;
};

}  // namespace helipad::script
