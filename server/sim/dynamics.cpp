#include "server/sim/dynamics.hpp"

#include <unordered_set>

#include "server/sim/bodies.hpp"
#include "server/sim/free_space.hpp"
#include "server/sim/platform_sweep.hpp"

namespace helipad::sim {
namespace {

constexpr std::array roles_with_bodies{Role::fixed, Role::driven, Role::loose, Role::puppet};
constexpr std::size_t least_room = 128;
constexpr Tick weeding_seconds = 10;
constexpr Tick retry_seconds = 1;
constexpr std::size_t most_contacts = std::size_t{1} << 19U;

BodyDef body_of(const Node& node) {
    BodyDef def{.pose = node.pose, .mass = node.def->mass, .layout = mass_of(node.def->shape), .entity = node.id};
    def.weightless = node.weightless;
    def.reports_contacts = node.def->script != nullptr;
    if (node.role != Role::fixed) def.kind = node.role == Role::loose ? BodyKind::loose : BodyKind::driven;
    if (node.loose && node.def->plane) def.axis = node.def->plane->normal();
    def.pieces.push_back({node.def->shape, {}, node.carries(), node.def->one_way});
    for (const Node* part : node.pieces)
        if (part->solid())
            def.pieces.push_back({part->def->shape, part->def->pose, part->carries(), part->def->one_way});
    return def;
}

BodyDef body_of(Terrain::Patch& patch) {
    const std::vector<TileBlock>& blocks = patch.blocks().all;
    const Vec3 origin = blocks.front().pose.position;
    BodyDef def{.pose = {origin}, .layer = patch.layer};
    for (const TileBlock& block : blocks) {
        const Pose pose{block.pose.position - origin, block.pose.rotation};
        if (block.solid) def.pieces.push_back({block.shape, pose, true, block.one_way, block.whole_cells});
    }
    return def;
}

// Where it can get to in the next step, even if it is struck.
Bounds range_of(const Scene& scene, const Node& body) {
    constexpr double margin = 2;
    const Node* const deck = scene.find(body.carrier);
    const double speed =
        length(body.velocity) + length(body.loose->shove) + (deck != nullptr ? length(deck->velocity) : 0);
    return expanded(body.bounds, margin + 2 * std::min(speed, max_speed) * scene.dt);
}

// Tiles get a rigid body only when a loose one comes near.
void make_terrain(Scene& scene) {
    const bool changed = std::exchange(scene.terrain_to_make, false);
    if (scene.terrain.size() == 0) return;
    scene.collect_woken();
    for (const Node* body : changed ? scene.all(Role::loose) : scene.restless()) {
        const bool asleep = body->body != BodyId::none && !scene.physics->awake(body->body);
        if (asleep && !changed && !body->loose->stirred) continue;
        for (Terrain::Patch* patch : scene.terrain.near(range_of(scene, *body)))
            if (patch->body == BodyId::none && patch->blocks().any_solid)
                patch->body = scene.physics->add(body_of(*patch));
    }
}

void weed_terrain(Scene& scene) {
    scene.terrain.weed();
    if (!scene.physics || scene.terrain.size() == 0) return;
    std::unordered_set<const Terrain::Patch*> needed;
    for (const Node* body : scene.all(Role::loose))
        for (const Terrain::Patch* patch : scene.terrain.near(range_of(scene, *body))) needed.insert(patch);
    for (Terrain::Patch* patch : scene.terrain.all()) {
        if (patch->body == BodyId::none || needed.contains(patch)) continue;
        scene.physics->remove(std::exchange(patch->body, BodyId::none));
    }
}

void make_bodies(Scene& scene) {
    make_terrain(scene);
    for (const EntityId id : scene.bodies_to_make) {
        Node* const node = scene.find(id);
        if (node == nullptr || node->body != BodyId::none || node->role == Role::part || !node->solid()) continue;
        node->body = scene.physics->add(body_of(*node));
    }
    scene.bodies_to_make.clear();
    scene.physics->commit();
}

// The physics would push them out by the shortest way, even if that leads through the floor.
void free_bodies(Scene& scene) {
    for (const EntityId id : scene.physics->take_embedded()) {
        Node* const body = scene.find(id);
        if (body == nullptr || !body->loose) continue;
        Clearance& clearance = scene.edit_body(*body).clearance;
        if (clearance == Clearance::free) clearance = Clearance::unchecked;
    }
    // Searches take time, so the rest wait for a later tick.
    constexpr int searches_a_tick = 32;
    constexpr int cost_of_failure = 16;
    int searches = searches_a_tick;
    const bool retrying = scene.tick % (retry_seconds * scene.tick_rate) == 0;
    for (Node* body : scene.restless()) {
        Clearance& clearance = scene.edit_body(*body).clearance;
        if (clearance == Clearance::free || (clearance == Clearance::trapped && !retrying)) continue;
        if (!is_embedded(*scene.physics, *body)) {
            clearance = Clearance::free;
        } else if (searches > 0) {
            clearance = free_body(scene, *body) ? Clearance::free : Clearance::trapped;
            searches -= clearance == Clearance::free ? 1 : cost_of_failure;
        }
    }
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
    for (Terrain::Patch* patch : scene.terrain.all()) patch->body = BodyId::none;
    scene.terrain_to_make = true;

    contacts_ = std::min(std::max(contacts_, least_room + 4 * scene.all(Role::loose).size()), most_contacts);
    const std::size_t bodies = least_room + 2 * (scene.bodies_to_make.size() + scene.terrain.size());
    scene.physics = make_physics_(scene.gravity, {bodies, contacts_});
}

void Dynamics::step(Scene& scene) {
    if (scene.tick % (weeding_seconds * scene.tick_rate) == 0) weed_terrain(scene);
    if (scene.all(Role::loose).empty()) {
        scene.physics.reset();
        return;
    }
    const std::size_t newcomers = scene.bodies_to_make.size() + scene.terrain.size();
    if (!scene.physics || scene.physics->spare_bodies() < newcomers) start(scene);
    make_bodies(scene);
    drive_bodies(scene);
    free_bodies(scene);

    const bool complete = move_bodies(scene, impacts_);
    sweep_platforms(scene);
    if (!complete) ++overflows_;
    if ((!complete || 2 * scene.physics->contact_count() > contacts_) && contacts_ < most_contacts) {
        contacts_ *= complete ? 2 : 4;
        scene.physics.reset();
    }
}

}  // namespace helipad::sim
