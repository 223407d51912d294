#include "server/formats/editor_table.hpp"

#include <ranges>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "server/formats/imported_names.hpp"
#include "server/formats/json_keys.hpp"
#include "server/formats/wording.hpp"

namespace helipad::formats {
namespace {

// No game uses these by chance, so a fault in one is a mistake. And `settings` must never end up in `data`.
bool is_surely_ours(std::string_view key, const nlohmann::json& value) {
    const auto among = [&](Words words) { return std::ranges::count(words, key) > 0; };
    return among({"face_movement", "tile_sensor", "return_after", "forward_camera", "always_visible", "tick_rate",
                  "snapshot_rate", "interest_radius", "kill_height", "world_radius", "max_spectators", "settings"}) ||
           (value.is_object() && among({"follow", "shape", "helicopter", "character", "limits"}));
}

bool names_javascript(const nlohmann::json& keys) {
    const auto script = keys.find("script");
    if (script == keys.end() || !script->is_string()) return false;
    const std::string name = lower_case(script->get<std::string>());
    return name.ends_with(".js") || name.ends_with(".mjs");
}

// These would be read without a fault, but not as they were meant.
bool is_surely_the_games(const std::string& key, const nlohmann::json& keys, std::span<const Table> overrides) {
    if (key == "script" || key == "group") return !names_javascript(keys);
    if (key == "settings") return !names_javascript(keys) && !last_value(overrides, "script");
    return key == "data" || (key == "gravity" && keys[key].is_number() && keys[key] > 0);
}

struct SortedKeys {
    nlohmann::json ours = nlohmann::json::object();
    nlohmann::json games = nlohmann::json::object();
};

SortedKeys sorted_keys(const nlohmann::json& keys, std::span<const std::string_view> known,
                       std::span<const Table> overrides) {
    SortedKeys sorted;
    for (const auto& item : keys.items()) {
        if (item.key() == "data" && item.value().is_object()) {
            sorted.games.update(item.value());
            continue;
        }
        const bool ours =
            std::ranges::count(known, item.key()) > 0 && !is_surely_the_games(item.key(), keys, overrides);
        (ours ? sorted.ours : sorted.games)[item.key()] = item.value();
    }
    return sorted;
}

Table stacked(const Table& lowest, std::span<const Table> overrides) {
    if (overrides.empty()) return lowest;
    Table top = overrides.back();
    for (const Table& table : std::views::reverse(overrides.first(overrides.size() - 1))) top.lay_over(table);
    top.lay_over(lowest);
    return top;
}

}  // namespace

std::string read_editor_keys(const Source& source, const EditorKeys& keys, std::span<const std::string_view> known,
                             std::span<const Table> overrides, Draft& draft,
                             const std::function<void(const Table&)>& read) {
    SortedKeys sorted = sorted_keys(parse_keys(source, keys), known, overrides);
    // Only `read` knows whether a value fits, since that can depend on other keys or on a file. So it is tried, and
    // tried again without each key that it refuses, which is at most once for each known key.
    while (true) {
        Document document(source, sorted.ours.empty() ? "" : sorted.ours.dump());
        try {
            read(stacked(Table(document.root(), known), overrides));
            for (std::string& warning : document.warnings()) draft.warn(std::move(warning));
            return sorted.games.empty() ? "" : sorted.games.dump();
        } catch (const KeyError& error) {
            const std::string key = error.key.substr(0, error.key.find('.'));
            if (error.document != &document || !sorted.ours.contains(key) || is_surely_ours(key, sorted.ours[key]))
                throw;
            const std::string why = fmt::format("{} is taken as the game's own, since Helipad's {}", key,
                                                about_place(error.key, error.explanation));
            draft.warn(located(source.file, source.line, about_place(source.place, why)));
            sorted.games[key] = std::move(sorted.ours[key]);
            sorted.ours.erase(key);
        }
    }
}

std::string merged_data(const std::string& lower, const std::string& upper) {
    if (upper.empty()) return lower;
    if (!lower.starts_with('{') || !upper.starts_with('{')) return upper;
    nlohmann::json both = nlohmann::json::parse(lower);
    both.update(nlohmann::json::parse(upper));
    return both.dump();
}

std::string with_game_keys(const Source& source, const std::string& data, const std::string& game_keys, Draft& draft) {
    if (game_keys.empty()) return data;
    try {
        Document document(source, fmt::format(R"({{"data":{}}})", merged_data(data, game_keys)));
        return document.root().find("data")->json(max_entity_data_bytes);
    } catch (const InputError& error) {
        draft.warn(fmt::format("{}; the game's own keys are left out", error.what()));
        return data;
    }
}

std::string name_among(const Source& source, const EditorKeys& keys) {
    if (keys.find("\"name\"") == std::string::npos) return {};
    const nlohmann::json name = parse_keys(source, keys).value("name", nlohmann::json());
    return name.is_string() && name.get<std::string>().size() <= max_name_bytes ? name.get<std::string>() : "";
}

}  // namespace helipad::formats
