#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "server/formats/import/level/level.hpp"

// Tiled's data model, the same for XML and JSON. Lengths are pixels, with y pointing down.
namespace helipad::formats::tiled {

// A tile's number in the map, under four bits that flip it.
using Gid = std::uint32_t;
inline constexpr Gid flipped_horizontally = 1U << 31U;
inline constexpr Gid flipped_vertically = 1U << 30U;
inline constexpr Gid flipped_diagonally = 1U << 29U;
inline constexpr Gid gid_mask = (1U << 28U) - 1;

// An object by name. A reference to one of the map's objects is a binary value, with the id as its subtype.
using Properties = nlohmann::json;

struct Tileset;

struct PlacedTile {
    const Tileset* tileset = nullptr;
    std::uint32_t id = 0;
    Gid flips = 0;
};

enum class ObjectShape : std::uint8_t { rectangle, ellipse, capsule, point, polygon, polyline, text };

struct TiledObject {
    SourceLocation source;
    std::uint64_t id = 0;
    std::string name, class_name;
    ObjectShape shape = ObjectShape::rectangle;
    Vec2 position, size;
    double rotation = 0;  // radians, clockwise about `position`
    std::vector<Vec2> points;
    std::optional<PlacedTile> tile;
    Properties properties = Properties::object();
};

struct TileInfo {
    std::string class_name;
    Vec2 size;  // of its image
    std::vector<TiledObject> shapes;
    Properties properties = Properties::object();
};

struct Tileset {
    std::string name;
    Vec2 offset;
    Vec2 alignment{0, 1};  // where a tile object's position lies in it, as shares of its size
    bool fits_grid = false;
    bool keeps_aspect = false;
    std::uint32_t count = 0;  // of the tiles cut from one image
    TileInfo default_tile;    // for those of them that are not in `tiles`
    std::map<std::uint32_t, TileInfo> tiles;

    [[nodiscard]] const TileInfo& tile(std::uint32_t id) const;
};

// By first gid.
using Tilesets = std::map<Gid, std::shared_ptr<const Tileset>>;

// Throws InputError if no tileset has it.
PlacedTile resolve_gid(Gid gid, const Tilesets& tilesets, const SourceLocation& user);

struct CellBlock {
    Cell first;
    std::int32_t width = 0;
    std::vector<Gid> gids;  // row by row
};

enum class LayerType : std::uint8_t { tiles, objects, image };

// With what it inherits from its groups.
struct TiledLayer {
    SourceLocation source;
    LayerType type = LayerType::tiles;
    std::string name, class_name;
    Vec2 offset;
    Properties properties = Properties::object();
    std::vector<CellBlock> blocks;
    std::vector<TiledObject> objects;
};

// Tiled has no word for it, but games name such a layer for collision.
bool is_collision_layer(const TiledLayer& layer);
// All that the world file says of a layer or a tile.
LayerKeys layer_keys_of(const Selections<LayerKeys>& selections, const std::string& name, const SourceLocation& source);

// Keeps a small file from growing without bound as it is read.
class ImportBudget {
public:
    // Each throws InputError past its limit.
    void count_bytes(std::size_t count, const SourceLocation& source);
    void count_cells(std::size_t count, const SourceLocation& source);
    void count_chunks(std::size_t count, const SourceLocation& source);
    void count_object(const SourceLocation& source);

private:
    std::size_t bytes_ = 0, cells_ = 0, chunks_ = 0, objects_ = 0;
};

struct TiledMap {
    SourceLocation source;
    Vec2 tile_size;
    Cell size;  // zero for an infinite map
    Properties properties = Properties::object();
    Tilesets tilesets;
    std::vector<std::shared_ptr<const Tileset>> all_tilesets;  // those of templates too
    std::vector<TiledLayer> layers;
};

}  // namespace helipad::formats::tiled
