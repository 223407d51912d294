#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/import/godot/nodes/tile_set.hpp"

namespace helipad::formats::godot {

// The cells of a TileMapLayer, or of one layer of a TileMap, read in place.
class TileMapCells {
public:
    // Those that are enabled and have cells. The others are listed as skipped if `report` is set.
    static std::vector<TileMapCells> layers_of(ImportContext& context, const GodotNode& map, bool report);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::size_t size() const { return bytes_.size() / record_bytes + words_.size() / 3; }
    [[nodiscard]] Cell cell(std::size_t index) const;
    [[nodiscard]] TileId tile(std::size_t index) const;

private:
    static constexpr std::size_t record_bytes = 12;

    static TileMapCells of_layer_node(const GodotNode& layer);
    [[nodiscard]] std::uint16_t field(std::size_t index, std::size_t number) const;

    std::string name_;
    // The same records, as bytes or as 32-bit numbers.
    std::string_view bytes_;
    std::span<const double> words_;
};

}  // namespace helipad::formats::godot
