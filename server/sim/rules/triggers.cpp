#include "server/sim/rules/triggers.hpp"

namespace helipad::sim {

// A trigger made of parts counts as one.
void Triggers::add(const SimEntity& entity) {
    if (entity.is_trigger() && (entity.root == &entity || entity.root->def->kind != EntityKind::trigger))
        triggers_.insert(entity.id);
}

void Triggers::update(const EntityStore& store, SceneQuery& query, Hooks* hooks) {
    if (triggers_.empty() && inside_.empty()) return;
    double character_travel = 0;
    for (const SimEntity* character : store.all(MoveType::character))
        character_travel =
            std::max(character_travel, distance(character->previous_pose.position, character->pose.position));

    std::vector<Pair> inside;
    for (const EntityId id : triggers_) {
        const SimEntity& trigger = *store.find(id);
        const auto scan = [&](const SimEntity& piece) {
            if (piece.disabled) return;
            for (const EntityId entity : query.moving_in(piece, character_travel)) inside.emplace_back(entity, id);
        };
        scan(trigger);
        for (const SimEntity* part : trigger.children) scan(*part);
    }
    query.take_cost();  // so that no script is charged for it
    std::ranges::sort(inside);
    inside.erase(std::ranges::unique(inside).begin(), inside.end());

    const auto report = [&](const std::vector<Pair>& pairs, const std::vector<Pair>& except, bool entered) {
        for (const Pair& pair : pairs) {
            if (hooks != nullptr && !std::ranges::binary_search(except, pair))
                hooks->on_event(TriggerCrossing{pair.first, pair.second, entered});
        }
    };
    report(inside_, inside, false);
    report(inside, inside_, true);
    inside_ = std::move(inside);
}

void Triggers::remove(EntityId entity, Hooks* hooks) {
    triggers_.erase(entity);
    const auto pairs = std::ranges::equal_range(inside_, entity, {}, &Pair::first);
    for (const Pair& pair : pairs)
        if (hooks != nullptr) hooks->on_event(TriggerCrossing{entity, pair.second, false});
    inside_.erase(pairs.begin(), pairs.end());
}

std::vector<EntityId> Triggers::around(EntityId entity) const {
    std::vector<EntityId> found;
    for (const Pair& pair : std::ranges::equal_range(inside_, entity, {}, &Pair::first)) found.push_back(pair.second);
    return found;
}

}  // namespace helipad::sim
