#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "protocol/helipad.pb.h"
#include "server/sim/world/world.hpp"

namespace helipad::room {

// The pieces of a world that clients may keep, numbered and hashed as they were loaded: tile layers, paths, chunks, and
// the entities whose descriptions are the same in every room. It never changes, so a world's rooms share one.
class FixedScenery {
public:
    explicit FixedScenery(const sim::WorldDef& def);

    [[nodiscard]] const std::string& hash() const { return hash_; }
    // On the wire, in binary.
    [[nodiscard]] std::size_t size_of(std::uint32_t piece) const { return sizes_[piece]; }

    // The piece's number, if this is one and is still as it was loaded. Its room must be made from a copy of `def`.
    [[nodiscard]] std::optional<std::uint32_t> find(const sim::Entity& entity) const;
    [[nodiscard]] std::optional<std::uint32_t> find(const Path& path) const;
    [[nodiscard]] std::optional<std::uint32_t> find(const TileLayer& layer) const;
    [[nodiscard]] std::optional<std::uint32_t> find(const v1::TileChunk& chunk) const;

private:
    struct LoadedChunk {
        std::uint32_t piece;
        std::vector<std::uint32_t> runs;
    };
    struct LoadedLayer {
        std::uint32_t piece;
        std::map<Cell, LoadedChunk> chunks;
    };

    std::string hash_;
    std::vector<std::uint32_t> sizes_;
    std::map<std::string, LoadedLayer> layers_;
    std::map<std::string, std::pair<std::shared_ptr<const Path>, std::uint32_t>> paths_;
    sim::SharedList<sim::EntityDef> entities_;
    std::vector<std::optional<std::uint32_t>> entity_pieces_;  // in the order of `entities_`
};

// All of a world's fixed scenery, for a game to ship: as the client core keeps it, or for a JSON client.
std::string scenery_file(const sim::WorldDef& def);
std::string scenery_json(const sim::WorldDef& def);

}  // namespace helipad::room
