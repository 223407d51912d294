#include <fmt/format.h>

#include "server/formats/world_file/editor_keys.hpp"
#include "server/formats/world_file/import_validation.hpp"
#include "server/formats/world_file/imported_names.hpp"
#include "server/formats/world_file/imports.hpp"

namespace helipad::formats {
namespace {

constexpr std::array<std::string_view, 6> layer_keys{"depth", "solid", "climbable", "one_way", "skip", "name"};
constexpr std::array<std::string_view, 5> tile_keys{"solid", "climbable", "one_way", "name", "data"};

void read_layer_keys(LevelLayer& item, std::span<const TomlTable> overrides, WorldDraft& draft) {
    TileLayer& layer = item.layer;
    // A layer has no `data`, so the game's own keys go nowhere.
    read_editor_keys(item.source, item.keys, std::span(layer_keys).first(4), overrides, draft,
                     [&](const TomlTable& table) {
                         Tile scratch_tile;  // so that an error is thrown before any change
                         read_tile_collision(table, layer.tile_size, scratch_tile);
                         table.read("depth", layer.depth, {min_size, max_distance});
                         for (Tile& tile : layer.tiles) read_tile_collision(table, layer.tile_size, tile);
                         warn_if_cells_too_small(table, layer, draft.world.character);
                     });
}

void read_tile_keys(const TomlTable& table, Vec2 tile_size, Tile& tile) {
    read_tile_collision(table, tile_size, tile);
    table.read_name("name", tile.name);
    const auto data = table.find("data");
    if (!data) return;
    tile.data = merged_data(tile.data, data->json(max_tile_data_bytes));
    if (tile.data.size() > max_tile_data_bytes)
        data->fail(fmt::format("with the editor's own, passes the limit of {} bytes", max_tile_data_bytes));
}

void override_tiles(LevelImport& import) {
    const auto section = import.find("tile");
    if (!section) return;
    std::vector<ImportedName> imported_names;
    for (const LevelLayer& item : import.level.layers)
        for (const Tile& tile : item.layer.tiles)
            imported_names.push_back({tile.name, {.place = item.layer.name + "/" + tile.name}});
    const auto overrides = overrides_for(imported_names, section, tile_keys, "tile", {});
    auto next = overrides.begin();
    for (LevelLayer& item : import.level.layers)
        for (Tile& tile : item.layer.tiles)
            for (const TomlTable& table : *next++) read_tile_keys(table, item.layer.tile_size, tile);
}

void add_layers(LevelImport& import, WorldDraft& draft) {
    std::vector<LevelLayer>& layers = import.level.layers;
    std::vector<ImportedName> imported_names;
    imported_names.reserve(layers.size());
    for (const LevelLayer& item : layers) imported_names.push_back({item.layer.name, item.source});
    // The importer has applied the keys of these.
    for (const SourceLocation& source : import.level.object_layers)
        imported_names.push_back({source.place.substr(source.place.rfind('/') + 1), source});
    const auto overrides =
        overrides_for(imported_names, import.find("layer"), layer_keys, "layer", import.level.skipped);

    std::vector<LevelLayer*> kept;
    std::vector<ImportedName> kept_names;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (is_skipped(overrides[i])) {
            import.level.skipped.push_back({layers[i].source, "the world file leaves it out"});
            continue;
        }
        if (std::string lost = validate_layer(layers[i].source, layers[i].layer); !lost.empty())
            import.skip(layers[i].source, std::move(lost));
        read_layer_keys(layers[i], overrides[i], draft);
        if (const auto name = last_value(overrides[i], "name")) imported_names[i].override_name = parse_name(*name);
        kept.push_back(&layers[i]);
        kept_names.push_back(imported_names[i]);
    }
    override_tiles(import);
    for (const std::vector<TomlTable>& tables : std::span(overrides).subspan(layers.size()))
        for (const TomlTable& table : tables) table.warn_if_present({"name"}, "on a layer of objects");

    const std::vector<std::string> names = assign_names(kept_names, draft.tile_layers, import.layers);
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (draft.world.tile_layers.size() == max_tile_layers)
            fail_at(kept[i]->source, fmt::format("it passes the limit of {} tile layers", max_tile_layers));
        TileLayer& layer = draft.world.tile_layers.emplace_back(std::move(kept[i]->layer));
        layer.name = names[i];
        if (import.level.plane) layer.plane.name = import.level.plane->name;
    }
    import.report.layers = kept.size();
}

}  // namespace

void add_imported_layers(std::span<LevelImport> imports, WorldDraft& draft) {
    for (LevelImport& import : imports) add_layers(import, draft);
}

}  // namespace helipad::formats
