#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <unordered_map>

namespace helipad {

struct Cell {
    std::int32_t x = 0, y = 0;
    friend auto operator<=>(const Cell&, const Cell&) = default;
};

// 0 is an empty cell, and n is the layer's `tiles[n - 1]`.
using TileIndex = std::uint16_t;

inline constexpr std::int32_t chunk_side = 32;

// A square of cells, row by row. Chunk (x, y) starts at cell (x, y) * chunk_side.
using Chunk = std::array<TileIndex, std::size_t{chunk_side} * chunk_side>;

// A sorted map of chunks that finds one in constant time.
class ChunkMap {
    using Sorted = std::map<Cell, Chunk>;

public:
    using iterator = Sorted::iterator;
    using const_iterator = Sorted::const_iterator;

    ChunkMap() = default;
    ChunkMap(const ChunkMap& other);
    ChunkMap(ChunkMap&&) noexcept = default;
    ChunkMap& operator=(const ChunkMap& other);
    ChunkMap& operator=(ChunkMap&&) noexcept = default;
    ~ChunkMap() = default;

    // Adds an empty chunk if there is none.
    Chunk& operator[](Cell position);
    void erase(Cell position);

    [[nodiscard]] iterator find(Cell position);
    [[nodiscard]] const_iterator find(Cell position) const;
    [[nodiscard]] const Chunk& at(Cell position) const { return lookup_.at(position)->second; }
    [[nodiscard]] bool contains(Cell position) const { return lookup_.contains(position); }
    [[nodiscard]] std::size_t size() const { return sorted_.size(); }
    [[nodiscard]] bool empty() const { return sorted_.empty(); }
    [[nodiscard]] iterator begin() { return sorted_.begin(); }
    [[nodiscard]] iterator end() { return sorted_.end(); }
    [[nodiscard]] const_iterator begin() const { return sorted_.begin(); }
    [[nodiscard]] const_iterator end() const { return sorted_.end(); }

    friend bool operator==(const ChunkMap& a, const ChunkMap& b) { return a.sorted_ == b.sorted_; }

private:
    struct Hash {
        std::size_t operator()(Cell position) const noexcept;
    };

    Sorted sorted_;
    std::unordered_map<Cell, iterator, Hash> lookup_;
};

}  // namespace helipad
