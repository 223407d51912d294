#include "server/formats/import/tiled/import.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "server/formats/import/level/editor_file.hpp"
#include "server/formats/import/level/editor_json.hpp"
#include "server/formats/import/level/keywords.hpp"
#include "server/formats/import/tiled/element_reader.hpp"
#include "server/formats/import/tiled/layers.hpp"
#include "server/formats/import/tiled/limits.hpp"
#include "server/formats/import/tiled/map_reader.hpp"
#include "server/formats/import/tiled/object_builder.hpp"
#include "server/formats/import/tiled/object_roles.hpp"
#include "server/formats/import/tiled/side_view.hpp"

namespace helipad::formats::tiled {
namespace {

// The length in pixels that a character's size and speed are scaled by. Tiles that are smaller than this are a fine
// grid.
double character_scale(const TiledMap& map) {
    return std::max(map.tile_size.y, 16.0);
}

Plane chosen_plane(const TiledMap& map, PlaneKind guess) {
    Plane plane{.name = "map", .kind = guess};
    if (const auto kind = map.properties.find("plane"); kind != map.properties.end()) {
        const std::string word = kind->is_string() ? normalized_word(kind->get<std::string>()) : "";
        if (word != "wall" && word != "floor") fail_at(map.source, R"(the map's "plane" must be "wall" or "floor")");
        plane.kind = word == "wall" ? PlaneKind::wall : PlaneKind::floor;
    }
    const std::optional<double> scale =
        as_number(map.properties.value("pixels_per_meter", Properties(std::min(character_scale(map), 10'000.0))));
    if (!scale || *scale < 0.01 || *scale > 10'000)
        fail_at(map.source, R"(the map's "pixels_per_meter" must be a number from 0.01 to 10000)");
    plane.pixels_per_meter = *scale;
    return plane;
}

double lowest_point(const ImportedLevel& level) {
    double lowest = level.plane->origin.y;
    for (const LevelLayer& it : level.layers)
        for (const auto& [chunk, cells] : it.layer.chunks)
            lowest = std::min(lowest, it.layer.chunk_bounds(chunk).min.y);
    for (const LevelEntity& it : level.entities)
        if (!it.parent) lowest = std::min(lowest, bounds_of(it.def.shape, it.def.pose).min.y);
    for (const LevelSpawnPoint& it : level.spawn_points) lowest = std::min(lowest, it.point.position.y);
    for (const LevelPath& it : level.paths) lowest = std::min(lowest, it.path->bounds.min.y);
    return lowest;
}

// A character that fits through a gap of one tile, and jumps onto a ledge that is three tiles up.
Properties default_settings(const TiledMap& map, const ImportedLevel& level) {
    if (level.plane->kind == PlaneKind::floor) return Properties::object();
    const double tile = std::clamp(character_scale(map) / level.plane->pixels_per_meter, 0.2, 5.0);
    Properties character = {{"plane", level.plane->name}, {"radius", 0.3 * tile},    {"height", 0.9 * tile},
                            {"walk_speed", 7 * tile},     {"jump_speed", 15 * tile}, {"climb_speed", 4 * tile}};
    return {{"character", std::move(character)},
            {"gravity", -30 * tile},
            {"kill_height", std::max(lowest_point(level) - 10 * tile, -100'000.0)}};
}

// A tile's faulty shape comes up wherever the tile is used.
void remove_duplicate_warnings(std::vector<SkippedItem>& skipped) {
    std::set<std::tuple<std::filesystem::path, std::size_t, std::string>> seen;
    std::erase_if(skipped, [&](const SkippedItem& it) {
        return it.warning && !seen.emplace(it.source.file, it.source.line, it.source.place).second;
    });
}

ImportedLevel level_of(TiledMap map, const ImportRequest& request, ImportBudget& budget) {
    ImportedLevel level;
    const std::vector<ClassifiedObject> objects = classify_objects(map, request, budget);
    for (TiledLayer& layer : map.layers) {
        if (layer.type == LayerType::image) level.skipped.push_back({layer.source, "an image is for clients to draw"});
        if (layer.type == LayerType::tiles) level.layers.push_back(build_layer(map, layer, budget, level.skipped));
        if (layer.type == LayerType::objects) level.object_layers.push_back(layer.source);
        layer.blocks.clear();
    }
    ViewGuess guess;
    if (request.view) {
        guess.kind = *request.view;
        map.properties.erase("plane");
    } else if (!request.plane && !map.properties.contains("plane")) {
        guess = guess_view(map, request, level, objects);
        level.plane_reason = explain_view(guess.kind, guess.reason, "the map the property");
    }
    level.plane = request.plane ? *request.plane : chosen_plane(map, guess.kind);
    for (LevelLayer& layer : level.layers) layer.layer.plane = *level.plane;
    for (const ClassifiedObject& classified : objects) add_object(classified, map.tile_size, budget, level);
    remove_duplicate_warnings(level.skipped);

    Properties settings = default_settings(map, level);
    map.properties.erase("plane");
    map.properties.erase("pixels_per_meter");
    merge_json(settings, map.properties);
    level.settings = dump_editor_json(settings);
    return level;
}

}  // namespace
}  // namespace helipad::formats::tiled

namespace helipad::formats {

ImportedLevel import_tiled(const ImportRequest& request, FileSource& files) {
    return parse_tiled(read_editor_file(files, request.file, tiled::max_file_bytes), request, files);
}

ImportedLevel parse_tiled(std::string bytes, const ImportRequest& request, FileSource& files) {
    tiled::ImportBudget budget;
    return tiled::level_of(tiled::read_map(std::move(bytes), request.file, files, budget), request, budget);
}

}  // namespace helipad::formats
