#include "server/sim/obstacles.hpp"

namespace helipad::sim {

EntityId carrier_of(const Obstacle& obstacle) {
    const Node* node = obstacle.node;
    const bool holds = node != nullptr && (node->carries() || obstacle.climbable) && node->whole->mobile();
    return holds ? node->whole->id : EntityId::none;
}

void split_meshes(std::vector<Obstacle>& obstacles, const Bounds& region) {
    const auto is_whole_mesh = [](const Obstacle& obstacle) {
        return obstacle.facet == nullptr && obstacle.shape->facets && !obstacle.shape->facets->encloses();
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
}

void ObstacleIndex::add(Node& whole, double seconds) {
    const auto add_piece = [&](Node& piece) {
        if (!piece.touchable()) return;
        const Bounds box = piece.pieces.empty() ? piece.bounds : bounds_of(piece.def->shape, piece.pose);
        const Vec3 travel = piece.velocity * seconds;
        items_.push_back({&piece, nullptr});
        boxes_.push_back(merged(box, {box.min - travel, box.max - travel}));
    };
    add_piece(whole);
    for (Node* part : whole.pieces) add_piece(*part);
}

void ObstacleIndex::add(const TileBlock& block) {
    items_.push_back({nullptr, &block});
    boxes_.push_back(bounds_of(block.shape, block.pose));
}

void ObstacleIndex::build() {
    index_.rebuild(boxes_);
}

void ObstacleIndex::find(const Bounds& region, std::vector<Obstacle>& found) const {
    hits_.clear();
    index_.find(region, hits_);
    // A replica holds other things than the world does, and must meet the same ones in the same order.
    std::ranges::sort(hits_);
    for (const std::uint32_t hit : hits_) {
        const auto [node, block] = items_[hit];
        found.push_back(
            node != nullptr
                ? Obstacle{&node->def->shape, node->pose, node, node->solid(), node->def->climbable, node->def->one_way}
                : Obstacle{&block->shape, block->pose, nullptr, block->solid, block->climbable, block->one_way});
    }
}

}  // namespace helipad::sim
