#include "server/formats/import/godot/nodes/tile_map_cells.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace helipad::formats::godot {

TileMapCells TileMapCells::of_layer_node(const GodotNode& layer) {
    TileMapCells cells;
    cells.name_ = layer.name;
    const PropertyValue data = layer["tile_map_data"];
    if (!data) return cells;
    if (!data.is(Variant::Type::bytes)) data.fail("must be a PackedByteArray");
    const std::string_view bytes = data.value->text;
    if (bytes.empty()) return cells;
    if (bytes.size() % record_bytes != 2) data.fail("is damaged: it ends in the middle of a cell");
    if (bytes[0] != 0 || bytes[1] != 0) data.fail("is in a newer format than Helipad reads, which is 0");
    cells.bytes_ = bytes.substr(2);
    return cells;
}

std::vector<TileMapCells> TileMapCells::layers_of(ImportContext& context, const GodotNode& map, bool report) {
    std::vector<TileMapCells> layers;
    bool has_cells = false;
    const auto add = [&](TileMapCells cells, PropertyValue enabled) {
        if (cells.size() == 0) return;
        has_cells = true;
        context.count_bytes(map, record_bytes * cells.size());
        if (enabled.boolean(true))
            layers.push_back(std::move(cells));
        else if (report)
            context.note(map, fmt::format("the layer \"{}\" is disabled", cells.name_));
    };
    if (map.type == "TileMapLayer") add(of_layer_node(map), map["enabled"]);
    if (map["tile_data"] || (map.type == "TileMap" && map["format"].integer(2) < 2))
        fail_at(map, "its cells are in Godot 3's format; open the scene in Godot 4 and save it again");

    std::vector<std::pair<std::string_view, PropertyValue>> numbered;
    for (const auto& [key, field] : map.with_prefix("layer_"))
        if (key.ends_with("/tile_data")) numbered.emplace_back(key.substr(0, key.find('/')), field);
    std::ranges::stable_sort(numbered, {}, [](const auto& layer) { return layer.first.size(); });
    for (const auto& [number, data] : numbered) {
        TileMapCells cells;
        cells.name_ = map[fmt::format("layer_{}/name", number)].text();
        if (cells.name_.empty()) cells.name_ = number == "0" ? map.name : fmt::format("{}/{}", map.name, number);
        cells.words_ = data.numbers(3);
        add(std::move(cells), map[fmt::format("layer_{}/enabled", number)]);
    }
    if (!has_cells && report) context.note(map, "it has no cells");
    return layers;
}

std::uint16_t TileMapCells::field(std::size_t index, std::size_t number) const {
    if (!words_.empty())
        return static_cast<std::uint16_t>(static_cast<std::int64_t>(words_[index * 3 + number / 2]) >>
                                          (number % 2 * 16));
    const char* low = bytes_.data() + index * record_bytes + number * 2;
    return static_cast<std::uint16_t>(static_cast<unsigned char>(low[0]) | static_cast<unsigned char>(low[1]) << 8);
}

Cell TileMapCells::cell(std::size_t index) const {
    return {static_cast<std::int16_t>(field(index, 0)), static_cast<std::int16_t>(field(index, 1))};
}

TileId TileMapCells::tile(std::size_t index) const {
    return {field(index, 2), field(index, 3), field(index, 4), field(index, 5)};
}

}  // namespace helipad::formats::godot
