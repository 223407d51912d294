#include "server/sim/mob_hits.hpp"

namespace helipad::sim {
namespace {

Vec3 last_move_of(const Node& node) {
    if (node.role != Role::part) return node.pose.position - node.previous.position;
    return node.pose.position - node.whole->previous * node.def->pose.position;
}

Bounds swept_bounds_of(const Node& node) {
    const Vec3 move = last_move_of(node);
    return merged(node.bounds, {node.bounds.min - move, node.bounds.max - move});
}

bool touched(const Scene& scene, const Node& character, const Node& mob) {
    if (character.seat && character.carrier == mob.whole->id) return false;
    const Vec3 feet = character.pose.position;
    if (gap_between(scene.capsule_at(feet), mob.def->shape, mob.pose).distance < 0) return true;
    const Vec3 motion = last_move_of(character) - last_move_of(mob);
    return sweep(scene.capsule_at(feet - motion), motion, mob.def->shape, mob.pose).has_value();
}

}  // namespace

void MobHits::detect(const Scene& scene, std::vector<Event>& events) {
    const auto characters = scene.all(Role::walker);
    std::vector<Pair> touching;
    if (!characters.empty() && !scene.mobs().empty()) {
        boxes_.clear();
        for (const Node* character : characters) boxes_.push_back(swept_bounds_of(*character));
        characters_.rebuild(boxes_);
        for (const Node* mob : scene.mobs()) {
            near_.clear();
            characters_.find(swept_bounds_of(*mob), near_);
            for (const std::uint32_t index : near_) {
                if (!touched(scene, *characters[index], *mob)) continue;
                // A mob made of parts hits as one.
                touching.emplace_back(characters[index]->id,
                                      mob->whole->def->kind == Kind::mob ? mob->whole->id : mob->id);
            }
        }
    }
    std::ranges::sort(touching);
    touching.erase(std::ranges::unique(touching).begin(), touching.end());
    for (const Pair& pair : touching)
        if (!std::ranges::binary_search(touching_, pair)) events.emplace_back(MobHit{pair.first, pair.second});
    touching_ = std::move(touching);
}

}  // namespace helipad::sim
