#include "server/geometry/chunk_map.hpp"

namespace helipad {

ChunkMap::ChunkMap(const ChunkMap& other) : sorted_(other.sorted_) {
    for (auto entry = sorted_.begin(); entry != sorted_.end(); ++entry) places_.emplace(entry->first, entry);
}

ChunkMap& ChunkMap::operator=(const ChunkMap& other) {
    if (this != &other) *this = ChunkMap(other);
    return *this;
}

Chunk& ChunkMap::operator[](Cell place) {
    auto entry = find(place);
    if (entry == end()) {
        entry = sorted_.try_emplace(place).first;
        places_.emplace(place, entry);
    }
    return entry->second;
}

void ChunkMap::erase(Cell place) {
    places_.erase(place);
    sorted_.erase(place);
}

ChunkMap::iterator ChunkMap::find(Cell place) {
    const auto found = places_.find(place);
    return found != places_.end() ? found->second : end();
}

ChunkMap::const_iterator ChunkMap::find(Cell place) const {
    const auto found = places_.find(place);
    return found != places_.end() ? const_iterator(found->second) : end();
}

std::size_t ChunkMap::Hash::operator()(Cell place) const noexcept {
    constexpr std::uint64_t scatter = 0x9E3779B97F4A7C15;
    return static_cast<std::uint32_t>(place.x) * scatter + static_cast<std::uint32_t>(place.y);
}

}  // namespace helipad
