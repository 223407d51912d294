#include "client_sample/terminal/play/scoreboard.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/text.hpp"

namespace helipad::terminal {
namespace {

using google::protobuf::Value;

constexpr int board_columns = 30;
constexpr std::size_t max_items = 8;

std::map<std::string, const Value*> by_key(const google::protobuf::Struct& object) {
    std::map<std::string, const Value*> sorted;
    for (const auto& [key, value] : object.fields()) sorted.emplace(key, &value);
    return sorted;
}

// A list's items, or an object's keys with their values.
std::vector<std::string> items_of(const Value& value) {
    std::vector<std::string> items;
    for (const Value& item : value.list_value().values()) items.push_back(format_value(item));
    for (const auto& [key, item] : by_key(value.struct_value())) {
        items.push_back(printable(key) + " " + format_value(*item));
    }
    std::erase(items, "");
    return items;
}

std::vector<std::string> board_lines(const google::protobuf::Struct& state) {
    std::vector<std::string> lines;
    for (const auto& [key, value] : by_key(state)) {
        if (key == "banner" || key == "goal" || key == "view") continue;
        if (!value->has_list_value() && !value->has_struct_value()) {
            lines.push_back(printable(key) + " " + format_value(*value));
            continue;
        }
        std::vector<std::string> items = items_of(*value);
        items.resize(std::min(items.size(), max_items));
        if (!items.empty()) lines.push_back(printable(key));
        for (const std::string& item : items) lines.push_back("  " + item);
    }
    return lines;
}

}  // namespace

std::string format_value(const Value& value) {
    if (value.has_string_value()) return printable(value.string_value());
    if (value.has_bool_value()) return value.bool_value() ? "true" : "false";
    if (value.has_number_value()) return fmt::format("{}", std::round(value.number_value() * 1000) / 1000 + 0.0);
    return fmt::format("{}", fmt::join(items_of(value), value.has_list_value() ? " " : ", "));
}

void draw_public_state(Canvas& canvas, const google::protobuf::Struct& state) {
    int row = 0;
    const auto write_across = [&](const Value& value, std::uint32_t color) {
        const std::string text = truncate_text(format_value(value), canvas.columns());
        canvas.write({(canvas.columns() - text_width(text)) / 2, row}, text, color);
    };
    if (const auto goal = state.fields().find("goal"); goal != state.fields().end()) {
        write_across(goal->second, white);
        ++row;
    }
    if (const auto banner = state.fields().find("banner"); banner != state.fields().end())
        write_across(banner->second, 0xffc83d);
    for (const std::string& line : board_lines(state)) {
        canvas.write({0, ++row}, truncate_text(line, std::min(board_columns, canvas.columns())), white);
    }
}

}  // namespace helipad::terminal
