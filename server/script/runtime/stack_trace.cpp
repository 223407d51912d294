#include "server/script/runtime/stack_trace.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>

#include <fmt/format.h>

namespace helipad::script {
namespace {

struct StackFrame {
    std::string_view function;  // empty at the top level
    std::string_view file;
    std::uint32_t line = 0, column = 0;
};

// Takes ":NUMBER" from the end.
bool take_number(std::string_view& text, std::uint32_t& number) {
    const std::size_t colon = text.find_last_not_of("0123456789");
    if (colon == std::string_view::npos || colon + 1 == text.size() || text[colon] != ':') return false;
    std::from_chars(&text[colon + 1], std::to_address(text.end()), number);
    text = text.substr(0, colon);
    return true;
}

// A frame is "at NAME (FILE:LINE:COLUMN)" or "at FILE:LINE:COLUMN". Native code and the prelude have no line.
std::optional<StackFrame> parse_frame(std::string_view text) {
    constexpr std::string_view prefix = "at ";
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    if (!text.starts_with(prefix)) return std::nullopt;
    text.remove_prefix(prefix.size());
    StackFrame frame{.file = text};
    if (const std::size_t opening = text.find(" ("); text.ends_with(')') && opening != std::string_view::npos)
        frame = {text.substr(0, opening), text.substr(opening + 2, text.size() - opening - 3)};
    if (!take_number(frame.file, frame.column) || !take_number(frame.file, frame.line)) return std::nullopt;
    return frame;
}

StackFrame as_written(const StackFrame& frame, const sim::SourceMap& map) {
    const sim::SourceMap::Position built{frame.line - 1, frame.column - 1};
    const auto after = std::ranges::upper_bound(map.segments, built, {}, &sim::SourceMap::Segment::built);
    if (after == map.segments.begin() || std::prev(after)->built.line != built.line) return frame;
    const sim::SourceMap::Segment& segment = *std::prev(after);
    return {frame.function, map.files[segment.file], segment.original.line + 1, segment.original.column + 1};
}

}  // namespace

void read_stack(std::string_view stack, const sim::ScriptDef* script, ScriptError& error) {
    constexpr std::size_t most_frames = 8;
    for (const auto text : std::views::split(stack, '\n')) {
        const std::optional<StackFrame> built = parse_frame({text.begin(), text.end()});
        if (!built || error.stack.size() == most_frames) continue;
        const sim::ScriptDef* const file = script != nullptr ? script->find(built->file) : nullptr;
        const StackFrame frame = file != nullptr ? as_written(*built, file->source_map) : *built;
        if (error.stack.empty()) {
            error.location = fmt::format("{}:{}", frame.file, frame.line);
            error.file = built->file;
            error.line = built->line;
            error.column = built->column;
        }
        const std::string place = fmt::format("{}:{}:{}", frame.file, frame.line, frame.column);
        error.stack.push_back(frame.function.empty() ? "at " + place
                                                     : fmt::format("at {} ({})", frame.function, place));
    }
}

}  // namespace helipad::script
