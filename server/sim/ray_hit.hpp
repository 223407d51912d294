#pragma once

#include "server/sim/entity.hpp"

namespace helipad::sim {

struct RayHit {
    EntityId entity;  // tiles are none
    Vec3 point, normal;
    double distance;
};

}  // namespace helipad::sim
