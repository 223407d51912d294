#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/sim/world/world.hpp"

namespace helipad::room {

// Finds which entities of a world's definition have been removed. It does no work between calls.
class LevelRemovals {
public:
    explicit LevelRemovals(const sim::World& world);

    // Positions in the definition's entities. The list only grows at its end. Valid until the next call.
    std::span<const std::size_t> removed();

private:
    struct LevelEntity {
        sim::EntityId id;
        std::size_t index;
    };

    const sim::World& world_;
    std::vector<LevelEntity> remaining_;
    std::vector<std::size_t> removed_;
    std::optional<std::uint64_t> add_remove_count_;  // the world's, at the last call
};

}  // namespace helipad::room
