#include "server/sim/rules/script_moves.hpp"

#include "core/movement/bodies/dynamic_bodies.hpp"

namespace helipad::sim {
namespace {

void apply_pending_move(EntityStore& store, SimEntity& body, const PendingMove& move) {
    const Pose pose{move.position.value_or(body.pose.position), move.rotation.value_or(body.pose.rotation)};
    store.edit_body(body).touched = true;
    if (is_teleport(store, body, pose.position)) {
        store.teleport(body, pose);
        set_body_velocity(store, body, nullptr, body.velocity, body.spin);
        return;
    }
    // The axis that it may turn about is part of its rigid body.
    if (body.def->plane && pose.rotation != body.pose.rotation) store.recreate_body(body);
    store.move(body, pose);
    if (!store.physics || body.body == BodyId::none) return;
    store.physics->set_pose(body.body, pose);
    store.physics->check_overlaps(body.body);
}

void begin_script_move(EntityStore& store, SimEntity& entity, const PendingMove& move) {
    store.make_kinematic(entity);
    const auto& [position, rotation] = move;
    if (position) store.clear_motion(entity);
    if (!std::exchange(entity.script_driven, true)) ++entity.revision;
    if (position && is_teleport(store, entity, *position))
        store.teleport(entity, {*position, rotation.value_or(entity.pose.rotation)});
}

}  // namespace

bool is_teleport(const EntityStore& store, const SimEntity& entity, Vec3 position) {
    constexpr double fastest = 120;  // metres a second
    return distance(entity.pose.position, position) > fastest * store.dt;
}

PendingMove& ScriptMoves::request(EntityId entity) {
    const auto [entry, is_new] = moves_.try_emplace(entity);
    if (is_new) requested_.push_back(entity);
    return entry->second;
}

std::optional<PendingMove> ScriptMoves::find(EntityId entity) const {
    const auto found = moves_.find(entity);
    return found != moves_.end() ? std::optional(found->second) : std::nullopt;
}

PendingMove ScriptMoves::take(EntityId entity) {
    const PendingMove move = find(entity).value_or(PendingMove{});
    cancel(entity);
    return move;
}

void ScriptMoves::start(WorldEntityStore& store) {
    for (const EntityId id : take_requested()) {
        const std::optional<PendingMove> move = find(id);
        if (!move) continue;
        SimEntity& entity = *store.find(id);
        entity.dynamic ? apply_pending_move(store, entity, take(id)) : begin_script_move(store, entity, *move);
    }
}

void ScriptMoves::move_kinematic_entities(EntityStore& store) {
    EntityStore::for_each(store.all(MoveType::kinematic), [&](SimEntity& entity) {
        moves_.empty() ? move_kinematic_entity(store, entity) : move_kinematic_entity(store, entity, take(entity.id));
    });
}

}  // namespace helipad::sim
