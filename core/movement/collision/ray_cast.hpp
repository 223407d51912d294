#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/movement/entities/entity.hpp"

namespace helipad::sim {

class EntityStore;
struct Obstacle;

struct RayHit {
    EntityId entity;  // none for tiles
    Vec3 point, normal;
    double distance;
};

// What a ray may hit in a region. The result need last only until the next call.
using ObstacleFinder = std::function<std::span<const Obstacle>(const Bounds& region)>;

// The first hit or all of them, nearest first. The ray passes whatever it starts inside.
std::vector<RayHit> cast_ray(EntityStore& store, Vec3 origin, Vec3 direction, double reach, bool all,
                             const ObstacleFinder& find);

}  // namespace helipad::sim
