#include "core/math/chunk_map.hpp"

namespace helipad {

ChunkMap::ChunkMap(const ChunkMap& other) : sorted_(other.sorted_) {
    for (auto entry = sorted_.begin(); entry != sorted_.end(); ++entry) lookup_.emplace(entry->first, entry);
}

ChunkMap& ChunkMap::operator=(const ChunkMap& other) {
    if (this != &other) *this = ChunkMap(other);
    return *this;
}

Chunk& ChunkMap::operator[](Cell position) {
    auto entry = find(position);
    if (entry == end()) {
        entry = sorted_.try_emplace(position).first;
        lookup_.emplace(position, entry);
    }
    return entry->second;
}

void ChunkMap::erase(Cell position) {
    lookup_.erase(position);
    sorted_.erase(position);
}

ChunkMap::iterator ChunkMap::find(Cell position) {
    const auto found = lookup_.find(position);
    return found != lookup_.end() ? found->second : end();
}

ChunkMap::const_iterator ChunkMap::find(Cell position) const {
    const auto found = lookup_.find(position);
    return found != lookup_.end() ? const_iterator(found->second) : end();
}

std::size_t ChunkMap::Hash::operator()(Cell position) const noexcept {
    constexpr std::uint64_t scatter = 0x9E3779B97F4A7C15;
    return static_cast<std::uint32_t>(position.x) * scatter + static_cast<std::uint32_t>(position.y);
}

}  // namespace helipad
