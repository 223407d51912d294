#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/movement/collision/obstacles.hpp"

namespace helipad::sim {

// The colliders of the tile layers. A chunk gets its blocks when something first comes near it, and loses them again
// when nothing has for a while, so a map costs what is played on, however large it is.
class TileColliders {
public:
    struct ChunkCollider {
        struct Blocks {
            std::vector<TileBlock> all;
            ObstacleIndex index;
            bool any_solid = false;
        };
        const Blocks& blocks();

        const TileLayer* layer = nullptr;
        Cell chunk;
        Bounds bounds;
        BodyId body = BodyId::none;
        std::unique_ptr<Blocks> cached_blocks;
        bool used = false;  // since the last evict_unused()
    };

    enum class AsOf : std::uint8_t { last_tick, definition };

    // These two return the rigid bodies that are out of date.
    [[nodiscard]] BodyId update(const TileLayer& layer, Cell chunk);
    [[nodiscard]] std::vector<BodyId> remove(const TileLayer& layer);
    // Call begin_edit() before a cell of the chunk is set, and end_edits() at the end of each tick.
    void begin_edit(const TileLayer& layer, Cell chunk);
    void end_edits();
    // Frees the blocks that nobody has asked for since the last call.
    void evict_unused();

    [[nodiscard]] std::size_t size() const { return colliders_.size(); }
    // By layer and chunk.
    [[nodiscard]] std::span<ChunkCollider* const> all();
    // Likewise. Valid until the next call.
    [[nodiscard]] std::span<ChunkCollider* const> near(const Bounds& region);
    // Appends.
    void find(const Bounds& region, std::vector<Obstacle>& found);
    // Likewise, without the tiles that have been set since then. A new tile makes one block with the wall beside it.
    void find_as_of(AsOf as_of, const Bounds& region, std::vector<Obstacle>& found);

private:
    static constexpr double cell_size = 16;

    using ChunkKey = std::pair<std::string, Cell>;
    struct EditedChunk {
        Chunk cells{};
        std::unique_ptr<ChunkCollider::Blocks> blocks;
    };

    std::array<std::map<ChunkKey, EditedChunk>, 2> edited_;  // for each AsOf, the chunks that have been edited since
    std::map<ChunkKey, ChunkCollider> colliders_;
    std::vector<ChunkCollider*> listed_, near_;
    SpatialIndex index_{cell_size};
    std::vector<std::uint32_t> hits_;
    bool stale_ = false;
};

}  // namespace helipad::sim
