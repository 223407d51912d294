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

void MobHits::index_characters(const WorldScene& scene) {
    boxes_.clear();
    footprints_.clear();
    for (const Node* character : scene.all(Role::walker)) {
        footprints_.add(expanded(boxes_.emplace_back(swept_bounds_of(*character)), scene.rovers().longest_reach()));
    }
    characters_.rebuild(boxes_);
}

// Leaves them in `near_`.
bool MobHits::any_character_in(const Bounds& region) {
    near_.clear();
    characters_.find(region, near_);
    return !near_.empty();
}

void MobHits::find_touched(const Scene& scene, const Node& mob, std::vector<Pair>& touching) {
    if (!any_character_in(swept_bounds_of(mob))) return;
    for (const std::uint32_t index : near_) {
        const Node& character = *scene.all(Role::walker)[index];
        if (!touched(scene, character, mob)) continue;
        // A mob made of parts hits as one.
        touching.emplace_back(character.id, mob.whole->def->kind == Kind::mob ? mob.whole->id : mob.id);
    }
}

void MobHits::detect(WorldScene& scene, std::vector<Event>& events) {
    std::vector<Pair> touching;
    if (!scene.all(Role::walker).empty() && !(scene.mobs().empty() && scene.rovers().all().empty())) {
        index_characters(scene);
        for (const Node* mob : scene.mobs()) find_touched(scene, *mob, touching);
        for (const Rovers::Rover& rover : scene.rovers().all()) {
            if (footprints_.may_cover(rover.centre) &&
                any_character_in(expanded({rover.centre, rover.centre}, rover.reach)))
                find_touched(scene, scene.node_of(rover), touching);
        }
    }
    std::ranges::sort(touching);
    touching.erase(std::ranges::unique(touching).begin(), touching.end());
    for (const Pair& pair : touching)
        if (!std::ranges::binary_search(touching_, pair)) events.emplace_back(MobHit{pair.first, pair.second});
    touching_ = std::move(touching);
}

}  // namespace helipad::sim
