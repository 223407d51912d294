#pragma once

#include <cstdint>
#include <variant>

#include "core/movement/entities/entity.hpp"

namespace helipad::sim {

struct SeatChange {
    EntityId player, vehicle;
    std::uint32_t seat;
    bool boarded;
};

struct MobHit {
    EntityId player, mob;
};

// A sensor began or ceased to overlap a filled cell.
struct TileCrossing {
    EntityId entity;
    const TileLayer* layer;
    Cell cell;
    bool entered;
};

using WorldEvent = std::variant<SeatChange, MobHit, TileCrossing>;

}  // namespace helipad::sim
