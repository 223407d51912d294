#pragma once

#include "core/movement/entities/entity.hpp"

namespace helipad::sim {

struct RayHit {
    EntityId entity;  // none for tiles
    Vec3 point, normal;
    double distance;
};

}  // namespace helipad::sim
