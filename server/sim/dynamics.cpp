#include "server/sim/dynamics.hpp"

#include "server/sim/bodies.hpp"

namespace helipad::sim {
namespace {

constexpr std::array roles_with_bodies{Role::fixed, Role::driven, Role::loose, Role::puppet};
constexpr std::size_t least_room = 128;
constexpr std::size_t most_contacts = std::size_t{1} << 19U;

BodyDef body_of(const Node& node) {
    BodyDef def{.pose = node.pose, .mass = node.def->mass, .inertia = inertia_of(node.def->shape), .entity = node.id};
    def.weightless = node.weightless;
    def.reports_contacts = node.def->script != nullptr;
    if (node.role != Role::fixed) def.kind = node.role == Role::loose ? BodyKind::loose : BodyKind::driven;
    def.pieces.push_back({node.def->shape, {}, node.carries()});
    for (const Node* part : node.pieces)
        if (part->solid()) def.pieces.push_back({part->def->shape, part->def->pose, part->carries()});
    return def;
}

BodyDef body_of(const TerrainChunk& chunk) {
    const Vec3 origin = chunk.blocks.front().pose.position;
    BodyDef def{.pose = {origin}, .layer = chunk.layer};
    for (const TileBlock& block : chunk.blocks)
        if (block.solid) def.pieces.push_back({block.shape, {block.pose.position - origin, block.pose.rotation}});
    return def;
}

void make_bodies(Scene& scene) {
    if (std::exchange(scene.terrain_to_make, false)) {
        for (auto& [key, chunk] : scene.terrain) {
            if (chunk.body != BodyId::none) continue;
            if (const BodyDef def = body_of(chunk); !def.pieces.empty()) chunk.body = scene.physics->add(def);
        }
    }
    for (const EntityId id : scene.bodies_to_make) {
        Node* const node = scene.find(id);
        if (node == nullptr || node->body != BodyId::none || node->role == Role::part || !node->solid()) continue;
        node->body = scene.physics->add(body_of(*node));
    }
    scene.bodies_to_make.clear();
    scene.physics->commit();
}

// Each makes the move that it has just made in the scene.
void drive_bodies(Scene& scene) {
    for (const Role role : {Role::driven, Role::puppet}) {
        for (const Node* node : scene.all(role)) {
            if (node->body == BodyId::none) continue;
            scene.physics->set_pose(node->body, node->previous);
            scene.physics->set_velocity(node->body, node->velocity, node->spin);
        }
    }
}

}  // namespace

void Dynamics::start(Scene& scene) {
    scene.physics.reset();
    scene.bodies_to_make.clear();
    for (const Role role : roles_with_bodies) {
        for (Node* node : scene.all(role)) {
            node->body = BodyId::none;
            if (node->solid()) scene.bodies_to_make.push_back(node->id);
        }
    }
    for (auto& [key, chunk] : scene.terrain) chunk.body = BodyId::none;
    scene.terrain_to_make = true;

    contacts_ = std::min(std::max(contacts_, least_room + 4 * scene.all(Role::loose).size()), most_contacts);
    const std::size_t bodies = least_room + 2 * (scene.bodies_to_make.size() + scene.terrain.size());
    scene.physics = std::make_unique<Physics>(scene.gravity, Physics::Capacity{bodies, contacts_});
}

void Dynamics::step(Scene& scene) {
    if (scene.all(Role::loose).empty()) {
        scene.physics.reset();
        return;
    }
    const std::size_t newcomers = scene.bodies_to_make.size() + (scene.terrain_to_make ? scene.terrain.size() : 0);
    if (!scene.physics || scene.physics->spare_bodies() < newcomers) start(scene);
    make_bodies(scene);
    drive_bodies(scene);

    const bool complete = move_bodies(scene);
    if (!complete) ++overflows_;
    if ((!complete || 2 * scene.physics->contact_count() > contacts_) && contacts_ < most_contacts) {
        contacts_ *= complete ? 2 : 4;
        scene.physics.reset();
    }
}

}  // namespace helipad::sim
