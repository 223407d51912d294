#include "server/formats/tiled/import.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "server/formats/level/bytes.hpp"
#include "server/formats/level/json_text.hpp"
#include "server/formats/level/words.hpp"
#include "server/formats/tiled/entities.hpp"
#include "server/formats/tiled/fields.hpp"
#include "server/formats/tiled/layers.hpp"
#include "server/formats/tiled/limits.hpp"
#include "server/formats/tiled/objects.hpp"
#include "server/formats/tiled/reader.hpp"

namespace helipad::formats::tiled {
namespace {

bool seen_from_the_side(const Level& level, const std::vector<Thing>& things) {
    const auto tile_tells = [](const Tile& tile) {
        return tile.climbable || std::ranges::any_of(tile.polygons, &TilePolygon::one_way);
    };
    const auto layer_tells = [&](const LevelLayer& it) { return std::ranges::any_of(it.layer.tiles, tile_tells); };
    const auto thing_tells = [](const Thing& it) { return it.traits.climbable == true || it.traits.one_way == true; };
    return std::ranges::any_of(level.layers, layer_tells) || std::ranges::any_of(things, thing_tells);
}

// The pixels that a character's measures are shares of. Tiles that are smaller than this are a fine grid.
double stature(const Map& map) {
    return std::max(map.tile_size.y, 16.0);
}

Plane chosen_plane(const Map& map, bool from_the_side) {
    Plane plane{.name = "map", .kind = from_the_side ? PlaneKind::wall : PlaneKind::floor};
    if (const auto kind = map.properties.find("plane"); kind != map.properties.end()) {
        const std::string word = kind->is_string() ? bare_word(kind->get<std::string>()) : "";
        if (word != "wall" && word != "floor") refuse(map.source, R"(the map's "plane" must be "wall" or "floor")");
        plane.kind = word == "wall" ? PlaneKind::wall : PlaneKind::floor;
    }
    const std::optional<double> scale =
        number_in(map.properties.value("pixels_per_meter", Properties(std::min(stature(map), 10'000.0))));
    if (!scale || *scale < 0.01 || *scale > 10'000)
        refuse(map.source, R"(the map's "pixels_per_meter" must be a number from 0.01 to 10000)");
    plane.pixels_per_meter = *scale;
    return plane;
}

double lowest_point(const Level& level) {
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
Properties suggested_settings(const Map& map, const Level& level) {
    if (level.plane->kind == PlaneKind::floor) return Properties::object();
    const double tile = std::clamp(stature(map) / level.plane->pixels_per_meter, 0.2, 5.0);
    Properties character = {{"plane", level.plane->name}, {"radius", 0.3 * tile},    {"height", 0.9 * tile},
                            {"walk_speed", 7 * tile},     {"jump_speed", 15 * tile}, {"climb_speed", 4 * tile}};
    return {{"character", std::move(character)},
            {"gravity", -30 * tile},
            {"kill_height", std::max(lowest_point(level) - 10 * tile, -100'000.0)}};
}

// A tile's faulty shape comes up wherever the tile is used.
void drop_repeats(std::vector<Skipped>& skipped) {
    std::set<std::tuple<std::filesystem::path, std::size_t, std::string>> seen;
    std::erase_if(skipped, [&](const Skipped& it) {
        return it.warning && !seen.emplace(it.source.file, it.source.line, it.source.place).second;
    });
}

Level level_of(Map map, const LevelRequest& request, Budget& budget) {
    Level level;
    const std::vector<Thing> things = things_of(map, request, budget);
    for (Layer& layer : map.layers) {
        if (layer.type == LayerType::image) level.skipped.push_back({layer.source, "an image is for clients to draw"});
        if (layer.type == LayerType::tiles) level.layers.push_back(build_layer(map, layer, budget, level.skipped));
        layer.blocks.clear();
    }
    level.plane = request.plane ? *request.plane : chosen_plane(map, seen_from_the_side(level, things));
    for (LevelLayer& layer : level.layers) layer.layer.plane = *level.plane;
    for (const Thing& thing : things) add_thing(thing, map.tile_size, budget, level);
    drop_repeats(level.skipped);

    Properties settings = suggested_settings(map, level);
    map.properties.erase("plane");
    map.properties.erase("pixels_per_meter");
    lay_over(settings, map.properties);
    level.settings = editor_json_text(settings);
    return level;
}

}  // namespace
}  // namespace helipad::formats::tiled

namespace helipad::formats {

Level import_tiled(const LevelRequest& request, FileSource& files) {
    return parse_tiled(read_editor_file(files, request.file, tiled::max_file_bytes), request, files);
}

Level parse_tiled(std::string bytes, const LevelRequest& request, FileSource& files) {
    tiled::Budget budget;
    return tiled::level_of(tiled::read_map(std::move(bytes), request.file, files, budget), request, budget);
}

}  // namespace helipad::formats
