#include "server/sim/obstacles.hpp"

namespace helipad::sim {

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

void ObstacleIndex::find(const Bounds& region, std::vector<Obstacle>& found) {
    hits_.clear();
    index_.find(region, hits_);
    // A replica holds other things than the world does, and must meet the same ones in the same order.
    std::ranges::sort(hits_);
    for (const std::uint32_t hit : hits_) {
        const auto [node, block] = items_[hit];
        found.push_back(node != nullptr
                            ? Obstacle{&node->def->shape, node->pose, node, node->solid(), node->def->climbable}
                            : Obstacle{&block->shape, block->pose, nullptr, block->solid, block->climbable});
    }
}

}  // namespace helipad::sim
