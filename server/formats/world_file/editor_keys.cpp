#include "server/formats/world_file/editor_keys.hpp"

#include <ranges>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "server/formats/world_file/imported_names.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/parsing/json_keys.hpp"

namespace helipad::formats {
namespace {

// No game uses these by chance, so an invalid value is an error. And `settings` must never end up in `data`.
bool is_reserved_key(std::string_view key, const nlohmann::json& value) {
    const auto among = [&](WordList words) { return std::ranges::count(words, key) > 0; };
    return among({"face_movement", "tile_sensor", "return_after", "forward_camera", "always_visible", "tick_rate",
                  "snapshot_rate", "interest_radius", "kill_height", "world_radius", "max_spectators", "settings"}) ||
           (value.is_object() && among({"follow", "shape", "helicopter", "character", "limits"}));
}

bool has_javascript_file(const nlohmann::json& keys) {
    const auto script = keys.find("script");
    if (script == keys.end() || !script->is_string()) return false;
    const std::string name = lower_case(script->get<std::string>());
    return name.ends_with(".js") || name.ends_with(".mjs");
}

// These would be read without an error, but the game means something else by them.
bool is_game_key(const std::string& key, const nlohmann::json& keys, std::span<const TomlTable> overrides) {
    if (key == "script" || key == "group") return !has_javascript_file(keys);
    if (key == "settings") return !has_javascript_file(keys) && !last_value(overrides, "script");
    return key == "data" || (key == "gravity" && keys[key].is_number() && keys[key] > 0);
}

struct PartitionedKeys {
    nlohmann::json helipad_keys = nlohmann::json::object();
    nlohmann::json game_keys = nlohmann::json::object();
};

PartitionedKeys partition_keys(const nlohmann::json& keys, std::span<const std::string_view> known,
                               std::span<const TomlTable> overrides) {
    PartitionedKeys partitioned;
    for (const auto& item : keys.items()) {
        if (item.key() == "data" && item.value().is_object()) {
            partitioned.game_keys.update(item.value());
            continue;
        }
        const bool is_helipad_key =
            std::ranges::count(known, item.key()) > 0 && !is_game_key(item.key(), keys, overrides);
        (is_helipad_key ? partitioned.helipad_keys : partitioned.game_keys)[item.key()] = item.value();
    }
    return partitioned;
}

TomlTable stack_tables(const TomlTable& lowest, std::span<const TomlTable> overrides) {
    if (overrides.empty()) return lowest;
    TomlTable top = overrides.back();
    for (const TomlTable& table : std::views::reverse(overrides.first(overrides.size() - 1))) top.add_fallback(table);
    top.add_fallback(lowest);
    return top;
}

}  // namespace

std::string read_editor_keys(const SourceLocation& source, const EditorKeys& keys,
                             std::span<const std::string_view> known, std::span<const TomlTable> overrides,
                             WorldDraft& draft, const std::function<void(const TomlTable&)>& read) {
    PartitionedKeys partitioned = partition_keys(parse_json_keys(source, keys), known, overrides);
    // docs/guides/importing.md promises that a value which Helipad cannot use goes to `data`. Only `read` knows whether
    // a value fits, since that can depend on other keys or on a file. So it is tried again without each key that it
    // refuses, which is at most once for each known key.
    while (true) {
        TomlDocument document(source, partitioned.helipad_keys.empty() ? "" : partitioned.helipad_keys.dump());
        try {
            read(stack_tables(TomlTable(document.root(), known), overrides));
            for (std::string& warning : document.warnings()) draft.warn(std::move(warning));
            return partitioned.game_keys.empty() ? "" : partitioned.game_keys.dump();
        } catch (const ValueError& error) {
            const std::string key = error.key.substr(0, error.key.find('.'));
            if (error.document != &document || !partitioned.helipad_keys.contains(key) ||
                is_reserved_key(key, partitioned.helipad_keys[key]))
                throw;
            const std::string why = fmt::format("{} is taken as the game's own, since Helipad's {}", key,
                                                with_prefix(error.key, error.reason));
            draft.warn(format_file_error(source.file, source.line, with_prefix(source.place, why)));
            partitioned.game_keys[key] = std::move(partitioned.helipad_keys[key]);
            partitioned.helipad_keys.erase(key);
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

std::string with_game_keys(const SourceLocation& source, const std::string& data, const std::string& game_keys,
                           WorldDraft& draft) {
    if (game_keys.empty()) return data;
    try {
        TomlDocument document(source, fmt::format(R"({{"data":{}}})", merged_data(data, game_keys)));
        return document.root().find("data")->json(max_entity_data_bytes);
    } catch (const InputError& error) {
        draft.warn(fmt::format("{}; the game's own keys are left out", error.what()));
        return data;
    }
}

std::string name_in_keys(const SourceLocation& source, const EditorKeys& keys) {
    if (keys.find("\"name\"") == std::string::npos) return {};
    const nlohmann::json name = parse_json_keys(source, keys).value("name", nlohmann::json());
    return name.is_string() && name.get<std::string>().size() <= max_name_bytes ? name.get<std::string>() : "";
}

}  // namespace helipad::formats
