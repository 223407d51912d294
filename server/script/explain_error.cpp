#include "server/script/explain_error.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "core/base/spelling.hpp"
#include "server/script/api/members.hpp"

namespace helipad::script {
namespace {

// The source up to and including the character at the error's place. Empty if that is in no line of this script.
std::string_view source_through(const ScriptError& error, const sim::ScriptDef& script) {
    if (error.file != script.file) return {};
    std::size_t line = error.line;
    const std::string_view source = script.source;
    std::size_t end = 0;
    for (; line > 1 && end < source.size(); --line) end = std::min(source.find('\n', end), source.size()) + 1;
    // A column counts characters, not bytes.
    for (std::size_t columns = 0; columns < error.column && end < source.size(); ++end)
        if ((static_cast<unsigned char>(source[end]) & 0xc0U) != 0x80U) ++columns;
    return source.substr(0, end);
}

// The dotted name that the text ends with, such as "helipad.onJoin".
std::string_view last_name_in(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
    const auto is_in_name = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte >= 0x80 ||
               std::string_view("$_.?").find(static_cast<char>(byte)) != std::string_view::npos;
    };
    const auto length = std::ranges::find_if_not(text.rbegin(), text.rend(), is_in_name) - text.rbegin();
    text.remove_prefix(text.size() - static_cast<std::size_t>(length));
    return text.substr(std::min(text.find_first_not_of(".?"), text.size()));
}

// Of `$` or `helipad`: the native ones, and the commonest of the rest.
std::vector<std::string_view> members_of(std::string_view owner) {
    std::vector<std::string_view> names;
    const auto add = [&](std::span<const NativeMember> members) {
        for (const NativeMember& member : members) names.emplace_back(member.name);
    };
    if (owner == "$") {
        names = {"state", "groupState", "shared", "log"};
        add(backend_members());
        add(item_members());
        add(query_members());
    } else if (owner == "helipad") {
        names = {"publicState", "settings", "path",  "tiles", "spawner",
                 "asSeenBy",    "after",    "every", "joint", "createJoint"};
        add(helipad_members());
        add(bot_members());
        add(match_members());
    }
    return names;
}

std::string hint_for(std::string_view name) {
    const std::size_t dot = name.find('.');
    if (dot == std::string_view::npos || dot != name.rfind('.')) return {};
    const std::vector<std::string_view> candidates = members_of(name.substr(0, dot));
    const std::string_view member = name.substr(dot + 1);
    return std::ranges::count(candidates, member) == 0 ? did_you_mean(member, candidates) : "";
}

// Such as "helipad.onJion"; empty unless the error is a call of something that is no function.
std::string_view name_not_callable(const ScriptError& error, const sim::ScriptDef& script) {
    const std::string_view before = source_through(error, script);
    if (error.message != "TypeError: not a function" || !before.ends_with('(')) return {};
    return last_name_in(before.substr(0, before.size() - 1));
}

// Likewise for the use of a property of something undefined.
std::string_view name_undefined(const ScriptError& error, const sim::ScriptDef& script) {
    const std::string_view message = error.message;
    const std::size_t closing = message.rfind("' of undefined");
    if (!message.starts_with("TypeError: cannot ") || closing == std::string_view::npos) return {};

    // The place is that of the dot, or of something later in the same statement.
    const std::string_view before = source_through(error, script);
    const std::size_t opening = message.find('\'') + 1;
    const std::size_t dot =
        script.source.rfind(fmt::format(".{}", message.substr(opening, closing - opening)), before.size());
    return dot < before.size() ? last_name_in(before.substr(0, dot)) : "";
}

const sim::ScriptDef* file_of(const ScriptError& error, const sim::ScriptDef& entry) {
    const sim::ScriptDef* const found = entry.find(error.file);
    return found != nullptr ? found : &entry;
}

}  // namespace

std::string explain_error(const ScriptError& error, const sim::ScriptDef& entry) {
    for (const auto& [missing, ours] : {std::pair("'setTimeout'", "after"), std::pair("'setInterval'", "every")}) {
        if (error.message.starts_with(fmt::format("ReferenceError: {}", missing)))
            return fmt::format("{}; use helipad.{}(seconds, callback)", error.message, ours);
    }
    const sim::ScriptDef& script = *file_of(error, entry);
    if (const std::string_view name = name_not_callable(error, script); !name.empty())
        return fmt::format("TypeError: {} is not a function{}", name, hint_for(name));
    const std::string_view name = name_undefined(error, script);
    return name.empty() ? error.message : fmt::format("{}: {} is undefined{}", error.message, name, hint_for(name));
}

bool is_misspelling(const ScriptError& error, const sim::ScriptDef& entry) {
    const sim::ScriptDef& script = *file_of(error, entry);
    const std::string_view called = name_not_callable(error, script);
    const std::size_t start = called.empty() ? 0 : static_cast<std::size_t>(called.data() - script.source.data());
    const bool is_method = called.find('.') != std::string_view::npos || (start > 0 && script.source[start - 1] == '.');
    return error.message.starts_with("ReferenceError") || is_method || !hint_for(name_undefined(error, script)).empty();
}

}  // namespace helipad::script
