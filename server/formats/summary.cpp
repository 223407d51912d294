#include "server/formats/summary.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "server/formats/import_summary.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/world_bounds.hpp"

namespace helipad::formats {
namespace {

std::string entities_text(const sim::WorldDef& world) {
    std::map<std::string_view, std::size_t> counts;
    for (const sim::EntityDef& entity : world.entities) ++counts[entity.parent.empty() ? name_of(entity.kind) : "part"];
    std::vector<std::string> kinds;
    kinds.reserve(counts.size());
    for (const auto& [kind, count] : counts) kinds.push_back(pluralize(count, kind));
    return kinds.empty() ? "0" : fmt::format("{} ({})", world.entities.size(), fmt::join(kinds, ", "));
}

std::string path_text(const std::shared_ptr<const Path>& path) {
    const std::string unit = path->plane ? "px on " + path->plane->name : "m";
    return fmt::format("{}: {:.1f} {}{}", path->name, path->curve.length(), unit,
                       path->curve.closed() ? ", closed" : "");
}

std::string layer_text(const TileLayer& layer) {
    const auto [count, least, greatest] = filled_cells(layer);
    if (count == 0) return layer.name + ": empty";
    return fmt::format("{}: {} filled cells of {} x {} px, from ({}, {}) to ({}, {})", layer.name, count,
                       layer.tile_size.x, layer.tile_size.y, least.x, least.y, greatest.x, greatest.y);
}

std::string script_text(const std::shared_ptr<const sim::ScriptDef>& script) {
    return printable(script->file);
}

template <typename Items, typename Describe>
std::string format_list(std::string_view title, const Items& items, const Describe& describe) {
    constexpr std::size_t most = 20;
    std::string text = fmt::format("{}: {}", title, items.size());
    for (std::size_t i = 0; i < std::min(items.size(), most); ++i) text += "\n  " + describe(items[i]);
    if (items.size() > most) text += fmt::format("\n  and {} more", items.size() - most);
    return text;
}

// 16 rather than 16.0, for readers that tell them apart.
nlohmann::ordered_json json_integer_if_exact(double number) {
    if (number == std::floor(number)) return static_cast<std::int64_t>(number);
    return number;
}

nlohmann::ordered_json skipped_json(std::span<const ImportReport> imports) {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const ImportReport& report : imports)
        for (const auto& [source, why, warning, collides] : report.skipped)
            list.push_back({{"file", source.file.string()},
                            {"line", source.line},
                            {"place", source.place},
                            {"why", why},
                            {"warning", warning}});
    return list;
}

}  // namespace

std::string summary_text(const sim::WorldDef& world, std::span<const ImportReport> imports) {
    std::string text = fmt::format(
        "{}: {} ticks and {} snapshots a second, up to {} players\nentities: {}\nspawn points: {}\nspawners: "
        "{}\n{}\n{}{}",
        world.name, world.tick_rate, world.snapshot_rate, world.max_players, entities_text(world),
        world.spawn_points.size(), world.spawners.size(), format_list("paths", world.paths, path_text),
        format_list("tile layers", world.tile_layers, layer_text),
        world.scripts.empty() ? "" : "\n" + format_list("scripts", world.scripts, script_text));
    for (const ImportReport& report : imports) text += "\n" + import_summary_text(report);
    return text;
}

std::string summary_json(const sim::WorldDef& world, std::span<const ImportReport> imports) {
    using Json = nlohmann::ordered_json;
    Json paths = Json::array();
    for (const auto& path : world.paths) paths.push_back({{"name", path->name}, {"length", path->curve.length()}});
    Json layers = Json::array();
    for (const TileLayer& layer : world.tile_layers) {
        const auto [count, least, greatest] = filled_cells(layer);
        layers.push_back(
            {{"name", layer.name},
             {"tile_size", {json_integer_if_exact(layer.tile_size.x), json_integer_if_exact(layer.tile_size.y)}},
             {"tiles", count},
             {"bounds", count == 0 ? Json::array() : Json{least.x, least.y, greatest.x, greatest.y}}});
    }
    Json summary{{"entities", world.entities.size()}, {"paths", paths}, {"tile_layers", layers}};
    if (!imports.empty()) summary["skipped"] = skipped_json(imports);
    return summary.dump(-1, ' ', false, Json::error_handler_t::replace);  // a file's name may be any bytes
}

}  // namespace helipad::formats
