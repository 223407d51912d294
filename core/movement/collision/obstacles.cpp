#include "core/movement/collision/obstacles.hpp"

namespace helipad::sim {
namespace {

Bounds swept_box(const SimEntity& piece, double seconds) {
    const Bounds box = piece.children.empty() ? piece.bounds : bounds_of(piece.def->shape, piece.pose);
    const Bounds travelled = stretched(box, piece.velocity * -seconds);
    if (piece.spin == Vec3{} || piece.move_type == MoveType::dynamic) return travelled;
    return expanded(travelled, std::min(length(piece.spin) * seconds, 1.0) * distance(box.min, box.max) / 2);
}

void for_each_touchable(auto& root, const auto& visit) {
    if (root.touchable()) visit(root);
    for (SimEntity* part : root.children)
        if (part->touchable()) visit(*part);
}

}  // namespace

SqueezePriority squeeze_priority_of(const SimEntity* entity) {
    if (entity == nullptr) return SqueezePriority::fixed;
    const SimEntity& root = *entity->root;
    if (root.move_type == MoveType::fixed) return SqueezePriority::fixed;
    if (is_dynamic(root.def->kind)) return SqueezePriority::dynamic;
    return root.pose == root.previous_pose ? SqueezePriority::still : SqueezePriority::moving;
}

SqueezePriority squeeze_priority_of(const Obstacle& obstacle) {
    return std::min(squeeze_priority_of(obstacle.entity),
                    obstacle.one_way || obstacle.top_only ? SqueezePriority::still : SqueezePriority::fixed);
}

EntityId carrier_of(const Obstacle& obstacle) {
    const SimEntity* entity = obstacle.entity;
    const bool holds = entity != nullptr && (entity->carries() || obstacle.climbable) && entity->root->can_move();
    return holds ? entity->root->id : EntityId::none;
}

void split_meshes(std::vector<Obstacle>& obstacles, const Bounds& region) {
    const auto is_whole_mesh = [](const Obstacle& obstacle) {
        return obstacle.facet == nullptr && obstacle.shape->facets && !obstacle.shape->facets->is_solid_hull();
    };
    const std::size_t count = obstacles.size();
    for (std::size_t i = 0; i < count; ++i) {
        if (!is_whole_mesh(obstacles[i])) continue;
        Obstacle piece = obstacles[i];
        const Bounds within = bounds_of(Shape{.size = region.max - region.min},
                                        inverse(piece.pose) * Pose{lerp(region.min, region.max, 0.5)});
        piece.shape->facets->search([&](const Bounds& box) { return overlaps(box, within); },
                                    [&](const Facet& facet) {
                                        piece.facet = &facet;
                                        obstacles.push_back(piece);
                                    });
    }
    std::erase_if(obstacles, is_whole_mesh);
}

void ObstacleIndex::clear() {
    items_.clear();
    boxes_.clear();
    fat_boxes_.clear();
}

void ObstacleIndex::add(SimEntity& root) {
    for_each_touchable(root, [&](SimEntity& piece) {
        items_.push_back({&piece, nullptr});
        boxes_.push_back(swept_box(piece, 0));
    });
}

void ObstacleIndex::add_moving(SimEntity& root, double seconds) {
    constexpr double seconds_ahead = 0.3;
    constexpr double margin = 0.75;
    root.obstacle_slot = static_cast<std::uint32_t>(items_.size());
    for_each_touchable(root, [&](SimEntity& piece) {
        items_.push_back({&piece, nullptr});
        const Bounds& box = boxes_.emplace_back(swept_box(piece, seconds));
        fat_boxes_.push_back(expanded(stretched(box, piece.velocity * seconds_ahead), margin));
    });
}

bool ObstacleIndex::update_moving(const SimEntity& root, double seconds) {
    bool stayed = true;
    std::size_t slot = root.obstacle_slot;
    for_each_touchable(root, [&](const SimEntity& piece) {
        boxes_[slot] = swept_box(piece, seconds);
        stayed = stayed && encloses(fat_boxes_[slot], boxes_[slot]);
        ++slot;
    });
    return stayed;
}

void ObstacleIndex::add(const TileBlock& block) {
    items_.push_back({nullptr, &block});
    boxes_.push_back(bounds_of(block.shape, block.pose));
}

void ObstacleIndex::build() {
    index_.rebuild(fat_boxes_.empty() ? boxes_ : fat_boxes_);
}

void ObstacleIndex::find(const Bounds& region, std::vector<Obstacle>& found) const {
    hits_.clear();
    index_.find(region, hits_);
    // A replica holds other things than the world does, and must meet the same ones in the same order.
    std::ranges::sort(hits_);
    for (const std::uint32_t hit : hits_) {
        if (!fat_boxes_.empty() && !overlaps(boxes_[hit], region)) continue;
        const auto [entity, block] = items_[hit];
        found.push_back(entity != nullptr ? Obstacle{&entity->def->shape, entity->pose, entity, entity->solid(),
                                                     entity->def->climbable, entity->def->one_way}
                                          : Obstacle{&block->shape, block->pose, nullptr, block->solid,
                                                     block->climbable, block->one_way});
    }
}

}  // namespace helipad::sim
