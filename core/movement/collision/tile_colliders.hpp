#pragma once

#include <array>
#include <cstdint>
#include <limits>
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
    // About how many bytes the blocks take, and may take.
    struct Budget {
        std::uint64_t used = 0;
        std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
    };

    struct ChunkCollider {
        struct Blocks {
            std::vector<TileBlock> all;
            ObstacleIndex index;
            bool any_solid = false;
            std::uint64_t bytes = 0;
        };
        const Blocks& blocks();

        const TileLayer* layer = nullptr;
        Cell chunk;
        Bounds bounds;
        BodyId body = BodyId::none;
        std::unique_ptr<Blocks> cached_blocks;
        bool used = false;  // since the last evict_unused()
        Budget* budget = nullptr;
    };

    enum class AsOf : std::uint8_t { last_tick, definition };

    // For a client, whose tiles come from a server that it need not trust. A chunk that would take the blocks past
    // 256 MiB has none, and so is passed through.
    void limit_memory() { budget_->limit = std::uint64_t{256} << 20U; }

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
    std::unique_ptr<Budget> budget_ = std::make_unique<Budget>();
};

}  // namespace helipad::sim
