#include "core/movement/collision/ray_cast.hpp"

#include "core/movement/collision/facet_distance.hpp"
#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// In stretches that double, so that a long ray searches a large box only if it gets that far.
std::vector<RayHit> cast_ray(EntityStore& store, Vec3 origin, Vec3 direction, double reach, bool all,
                             const ObstacleFinder& find) {
    constexpr double first_stretch = 16;
    constexpr std::size_t most_chunks = 4;
    constexpr double farthest = 1e6;
    constexpr double margin = 1e-3;
    reach = direction == Vec3{} ? 0 : std::min(reach, farthest);
    std::vector<RayHit> hits;
    double from = 0;
    while (from < reach && (all || hits.empty())) {
        double to = std::min(std::max(2 * from, first_stretch), reach);
        const auto stretch = [&] {
            return expanded(LineSegment{origin + direction * from, origin + direction * to}.bounds(), margin);
        };
        // Shorten the stretch, or a slanting ray would build the tile blocks of a whole map.
        while (to - from > first_stretch && store.tile_colliders.near(stretch()).size() > most_chunks)
            to = (from + to) / 2;
        for (const Obstacle& obstacle : find(stretch())) {
            if (gap_between({origin, 0, 0}, *obstacle.shape, obstacle.pose).distance < 0) continue;
            const double span = reach + margin;
            const auto impact = sweep({origin, 0, 0}, direction * span, *obstacle.shape, obstacle.pose);
            const double along = impact ? impact->fraction * span : -1;
            if (along < from || (to < reach ? along >= to : along > reach)) continue;
            hits.push_back({entity_id_of(obstacle), origin + direction * along, impact->gap.normal, along});
        }
        from = to;
    }
    std::ranges::stable_sort(hits, {}, &RayHit::distance);
    if (!all && hits.size() > 1) hits.resize(1);
    return hits;
}

}  // namespace helipad::sim
