#include "server/sim/script_moves.hpp"

#include "server/sim/bodies.hpp"

namespace helipad::sim {
namespace {

// Whether a script's move is too far to travel in one tick, and so is a teleport.
bool is_leap(const Scene& scene, const Node& node, Vec3 position) {
    constexpr double fastest = 120;  // metres a second
    return distance(node.pose.position, position) > fastest * scene.dt;
}

void shift_body(Scene& scene, Node& body, const Move& move) {
    const Pose pose{move.position.value_or(body.pose.position), move.rotation.value_or(body.pose.rotation)};
    scene.edit_body(body).stirred = true;
    if (is_leap(scene, body, pose.position)) {
        scene.teleport(body, pose);
        set_body_velocity(scene, body, nullptr, body.velocity, body.spin);
        return;
    }
    // The axis that it may turn about is part of its rigid body.
    if (body.def->plane && pose.rotation != body.pose.rotation) scene.renew_body(body);
    scene.move(body, pose);
    if (!scene.physics || body.body == BodyId::none) return;
    scene.physics->set_pose(body.body, pose);
    scene.physics->check_overlaps(body.body);
}

void start_guiding(Scene& scene, Node& node, const Move& move) {
    scene.make_kinematic(node);
    const auto& [position, rotation] = move;
    if (position) scene.clear_motion(node);
    if (!std::exchange(node.guided, true)) ++node.revision;
    if (position && is_leap(scene, node, *position))
        scene.teleport(node, {*position, rotation.value_or(node.pose.rotation)});
}

}  // namespace

Move& ScriptMoves::request(EntityId entity) {
    const auto [entry, is_new] = moves_.try_emplace(entity);
    if (is_new) requested_.push_back(entity);
    return entry->second;
}

std::optional<Move> ScriptMoves::find(EntityId entity) const {
    const auto found = moves_.find(entity);
    return found != moves_.end() ? std::optional(found->second) : std::nullopt;
}

Move ScriptMoves::take(EntityId entity) {
    const Move move = find(entity).value_or(Move{});
    cancel(entity);
    return move;
}

void ScriptMoves::start(WorldScene& scene) {
    for (const EntityId id : take_requested()) {
        const std::optional<Move> move = find(id);
        if (!move) continue;
        Node& node = *scene.find(id);
        node.loose ? shift_body(scene, node, take(id)) : start_guiding(scene, node, *move);
    }
}

void ScriptMoves::drive_platforms(Scene& scene) {
    Scene::for_each(scene.all(Role::driven), [&](Node& node) {
        moves_.empty() ? drive_platform(scene, node) : drive_platform(scene, node, take(node.id));
    });
}

}  // namespace helipad::sim
