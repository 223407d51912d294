#include "server/sim/obstacles.hpp"

namespace helipad::sim {
namespace {

Bounds stretched(const Bounds& box, Vec3 by) {
    return merged(box, {box.min + by, box.max + by});
}

Bounds swept_box(const Node& piece, double seconds) {
    const Bounds box = piece.pieces.empty() ? piece.bounds : bounds_of(piece.def->shape, piece.pose);
    const Bounds travelled = stretched(box, piece.velocity * -seconds);
    if (piece.spin == Vec3{} || piece.role == Role::loose) return travelled;
    return expanded(travelled, std::min(length(piece.spin) * seconds, 1.0) * distance(box.min, box.max) / 2);
}

void for_each_touchable(auto& whole, const auto& visit) {
    if (whole.touchable()) visit(whole);
    for (Node* part : whole.pieces)
        if (part->touchable()) visit(*part);
}

}  // namespace

Firmness firmness_of(const Node* node) {
    if (node == nullptr) return Firmness::fixed;
    const Node& whole = *node->whole;
    if (whole.role == Role::fixed) return Firmness::fixed;
    if (is_loose(whole.def->kind)) return Firmness::loose;
    return whole.pose == whole.previous ? Firmness::still : Firmness::moving;
}

Firmness firmness_of(const Obstacle& obstacle) {
    return std::min(firmness_of(obstacle.node),
                    obstacle.one_way || obstacle.top_only ? Firmness::still : Firmness::fixed);
}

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
    leeways_.clear();
}

void ObstacleIndex::add(Node& whole) {
    for_each_touchable(whole, [&](Node& piece) {
        items_.push_back({&piece, nullptr});
        boxes_.push_back(swept_box(piece, 0));
    });
}

void ObstacleIndex::add_moving(Node& whole, double seconds) {
    constexpr double seconds_ahead = 0.3;
    constexpr double margin = 0.75;
    whole.filed_at = static_cast<std::uint32_t>(items_.size());
    for_each_touchable(whole, [&](Node& piece) {
        items_.push_back({&piece, nullptr});
        const Bounds& box = boxes_.emplace_back(swept_box(piece, seconds));
        leeways_.push_back(expanded(stretched(box, piece.velocity * seconds_ahead), margin));
    });
}

bool ObstacleIndex::follow(const Node& whole, double seconds) {
    bool stayed = true;
    std::size_t place = whole.filed_at;
    for_each_touchable(whole, [&](const Node& piece) {
        boxes_[place] = swept_box(piece, seconds);
        stayed = stayed && encloses(leeways_[place], boxes_[place]);
        ++place;
    });
    return stayed;
}

void ObstacleIndex::add(const TileBlock& block) {
    items_.push_back({nullptr, &block});
    boxes_.push_back(bounds_of(block.shape, block.pose));
}

void ObstacleIndex::build() {
    index_.rebuild(leeways_.empty() ? boxes_ : leeways_);
}

void ObstacleIndex::find(const Bounds& region, std::vector<Obstacle>& found) const {
    hits_.clear();
    index_.find(region, hits_);
    // A replica holds other things than the world does, and must meet the same ones in the same order.
    std::ranges::sort(hits_);
    for (const std::uint32_t hit : hits_) {
        if (!leeways_.empty() && !overlaps(boxes_[hit], region)) continue;
        const auto [node, block] = items_[hit];
        found.push_back(
            node != nullptr
                ? Obstacle{&node->def->shape, node->pose, node, node->solid(), node->def->climbable, node->def->one_way}
                : Obstacle{&block->shape, block->pose, nullptr, block->solid, block->climbable, block->one_way});
    }
}

}  // namespace helipad::sim
