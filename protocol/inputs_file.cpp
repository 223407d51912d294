#include "protocol/inputs_file.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/spelling.hpp"
#include "core/base/text.hpp"
#include "core/base/text_decoding.hpp"
#include "protocol/json.hpp"

namespace helipad::protocol {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_inputs_bytes = std::size_t{256} << 20U;
constexpr int max_line_depth = 200;
constexpr double max_line_tick = 1e15;
constexpr double max_place_coordinate = 1e6;

[[noreturn]] void fail(const InputLine& line, std::string_view problem) {
    throw InputError(fmt::format("{}: {}", line.origin, problem));
}

Json parse_line(const InputLine& line, std::string_view text) {
    const auto limit_depth = [&](int depth, Json::parse_event_t, const Json&) {
        if (depth > max_line_depth) fail(line, fmt::format("it is nested more than {} deep", max_line_depth));
        return true;
    };
    try {
        return Json::parse(text, limit_depth);
    } catch (const Json::exception& error) {
        fail(line, fmt::format("each line must be one whole JSON object: {:.200}", json_error_cause(error)));
    }
}

template <std::size_t Count>
std::array<double, Count> read_numbers(const InputLine& line, const Json& place, const char* key) {
    const auto usable = [](const Json& item) {
        return item.is_number() && std::abs(item.get<double>()) <= max_place_coordinate;
    };
    const Json list = place.value(key, Json());
    if (!list.is_array() || list.size() != Count || !std::ranges::all_of(list, usable)) {
        fail(line, fmt::format("place.{} must be a list of {} numbers, none beyond a million", key, Count));
    }
    return list.get<std::array<double, Count>>();
}

PlaceCommand read_place_command(const InputLine& line, const Json& place) {
    if (!place.is_object() || !place.value("entity", Json()).is_string()) {
        fail(line, R"(place needs an entity's name, as in {"place": {"entity": "ferry", "position": [1, 0, 2]}})");
    }
    for (const auto& item : place.items()) {
        if (item.key() != "entity" && item.key() != "position" && item.key() != "rotation") {
            fail(line, fmt::format("place has no key `{}`; it takes entity, position and rotation", item.key()));
        }
    }
    PlaceCommand placement{place["entity"].get<std::string>(), read_numbers<3>(line, place, "position")};
    if (place.contains("rotation")) {
        placement.rotation = read_numbers<4>(line, place, "rotation");
        if (placement.rotation == std::array<double, 4>{}) fail(line, "place.rotation has zero length");
    }
    return placement;
}

void read_line(InputLine& line, std::string_view text) {
    Json object = parse_line(line, text);
    if (!object.is_object()) fail(line, R"(each line must be an object, such as {"tick": 0, "steer": {"y": 1}})");

    const Json tick = object.value("tick", Json(0));
    const double number = tick.is_number() ? tick.get<double>() : -1;
    if (number < 0 || number > max_line_tick || number != std::trunc(number)) {
        fail(line, "tick must be a whole number, 0 or more");
    }
    line.tick = static_cast<std::int64_t>(number);
    const Json player = object.value("player", Json(""));
    if (!player.is_string()) fail(line, "player must be a name, in quotes");
    line.player = player.get<std::string>();

    object.erase("tick");
    object.erase("player");
    if (object.size() != 1) fail(line, "besides tick and player, a line holds exactly one message, such as steer");
    if (object.contains("place")) {
        line.place = read_place_command(line, object["place"]);
    } else {
        line.text = object.dump();
    }
}

}  // namespace

v1::ClientMessage InputLine::message() const {
    v1::ClientMessage parsed;
    if (const std::optional<std::string> problem = parse_json(text, parsed)) fail(*this, *problem);
    if (parsed.body_case() == v1::ClientMessage::BODY_NOT_SET) fail(*this, "the message is null; use {} instead");
    return parsed;
}

std::vector<InputLine> parse_inputs(std::string_view text, const std::string& file_name) {
    std::vector<InputLine> lines;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view content = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), content.size() + 1));
        if (content.find_first_not_of(" \t") == std::string_view::npos) continue;

        InputLine line{.origin = fmt::format("{}:{}", file_name, number)};
        read_line(line, content);
        if (!lines.empty() && line.tick < lines.back().tick) {
            fail(line,
                 fmt::format("tick {} comes after tick {}; sort the lines by tick", line.tick, lines.back().tick));
        }
        lines.push_back(std::move(line));
    }
    return lines;
}

void require_joins(const std::vector<InputLine>& lines) {
    std::set<std::string_view> joined;
    for (const InputLine& line : lines)
        if (line.text.starts_with(R"({"join":)")) joined.insert(line.player);
    for (const InputLine& line : lines) {
        if (line.place || joined.contains(line.player)) continue;
        if (line.player.empty()) fail(line, "it names no player, and no join is without one; add `player`, or a join");
        const std::string hint = did_you_mean(line.player, std::vector(joined.begin(), joined.end()));
        fail(line, fmt::format("no line joins the player \"{:.128}\"{}", line.player,
                               hint.empty() ? "; add a join with that `player`" : hint));
    }
}

std::vector<InputLine> read_inputs(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return parse_inputs(decode_text(read_stream(stream, file, max_inputs_bytes), file), file.string());
}

}  // namespace helipad::protocol
